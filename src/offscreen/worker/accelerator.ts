/** Moves a part of the models to the GPU once it has shown, on the reader's own pictures, that it is right and faster there. */
import { Mutex, withTimeout } from "es-toolkit";
import type { Accelerate, Part, PartInputs, PartName } from "../../models/base/parts.ts";
import type { Weights } from "../../onnx/tensor.ts";
import { agrees, isSound } from "./agreement.ts";
import type { Gpu } from "./gpu.ts";
import { kindOf, type RunKind } from "./run-kind.ts";

/**
 * `alone`: runs before the GPU is tried, about a picture's, so that loading does not slow the first description.
 * `races`: how many a side must win. The decoder's are short, and some of them still compile a shader.
 */
export const RUNS: Record<PartName, { alone: number; races: number }> = {
  vision: { alone: 1, races: 2 },
  namer: { alone: 1, races: 2 },
  decoder: { alone: 30, races: 6 },
};
/** The GPU must take at most this share of the CPU's time, to be worth its memory. */
const WINNING_SHARE = 0.7;

const WARM_UP_MS = 60_000;
/** How much longer than the CPU a reader waits for the GPU in a race. */
const BEHIND_MS = 3000;
const RUN_MS = 10_000;

type Open = <Name extends PartName>(name: Name) => Promise<Gpu<Name> | undefined>;
type Wins = Record<"cpu" | "gpu", number>;

export function accelerateWith(open: Open): Accelerate {
  const warming = new Mutex();
  return (name, cpu) => new Accelerator(name, cpu, open, warming).run;
}

class Accelerator<Name extends PartName> {
  private readonly trials = new Map<RunKind, Wins>();
  private runs = 0;
  private gpu?: Gpu<Name>;
  private givenUp = false;

  constructor(
    private readonly name: Name,
    private readonly cpu: Part<Name>,
    private readonly open: Open,
    /** Shared by the parts, so that only one more pack is in memory at a time. */
    private readonly warming: Mutex,
  ) {}

  readonly run: Part<Name> = async (input) => {
    // WebGPU aborts on empty tensors, such as the cache of the decoder's very first run.
    if ("cache" in input && !input.cache.data.length) return this.cpu(input);
    const wins = this.trials.get(kindOf(input));
    if (wins && this.winner(wins) === "gpu") {
      const outputs = await this.onGpu(input, RUN_MS);
      if (outputs) return outputs;
    }
    const start = performance.now();
    const expected = await this.cpu(input);
    await this.tryGpu(input, expected, performance.now() - start);
    return expected;
  };

  private async tryGpu(input: PartInputs[Name], expected: Weights, cpuMs: number): Promise<void> {
    if (this.givenUp || ++this.runs <= RUNS[this.name].alone) return;
    const wins = this.trials.get(kindOf(input));
    if (!wins) {
      this.trials.set(kindOf(input), { cpu: 0, gpu: 0 });
      // The caller may change the outputs meanwhile.
      void this.warmUp(input, structuredClone(expected));
    } else if (!this.winner(wins) && !this.warming.isLocked) await this.race(wins, input, expected, cpuMs);
  }

  /** Loads the part and compiles its shaders, while the CPU goes on describing. */
  private async warmUp(input: PartInputs[Name], expected: Weights): Promise<void> {
    await this.warming.acquire();
    if (!this.givenUp) this.gpu ??= await within(WARM_UP_MS, () => this.open(this.name));
    await this.onGpu(input, WARM_UP_MS, expected);
    this.warming.release();
  }

  /** Both sides are warm and get the same input. Their caller waits and no part is loading, so nothing hinders either. */
  private async race(wins: Wins, input: PartInputs[Name], expected: Weights, cpuMs: number): Promise<void> {
    const start = performance.now();
    if (!(await this.onGpu(input, cpuMs + BEHIND_MS, expected))) return;
    wins[performance.now() - start <= WINNING_SHARE * cpuMs ? "gpu" : "cpu"]++;
    if ([...this.trials.values()].every((other) => this.winner(other) === "cpu")) this.giveUp();
  }

  private winner(wins: Wins): keyof Wins | undefined {
    return (["cpu", "gpu"] as const).find((side) => wins[side] >= RUNS[this.name].races);
  }

  /** Gives nothing, and gives the GPU up, if it is absent, fails, hangs or is wrong. */
  private async onGpu(input: PartInputs[Name], ms: number, expected?: Weights): Promise<Weights | undefined> {
    const outputs = await within(ms, async () => {
      const got = await this.gpu?.run(input);
      return got && isSound(got) && (!expected || agrees(kindOf(input), got, expected)) ? got : undefined;
    });
    if (!outputs) this.giveUp();
    return outputs;
  }

  private giveUp(): void {
    this.gpu?.close();
    [this.gpu, this.givenUp] = [undefined, true];
    this.trials.clear();
  }
}

/** Nothing if the work fails or hangs. */
const within = <Result>(ms: number, work: () => Promise<Result>): Promise<Result | undefined> =>
  withTimeout(work, ms).catch(() => undefined);
