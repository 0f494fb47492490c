/** What the worker offers its host. */
import { delay } from "es-toolkit";
import QuickLRU from "quick-lru";
import { modelFiles } from "../../browser/model-files.ts";
import type { Picture } from "../../image/picture.ts";
import type { Runtime } from "../../onnx/runtime.ts";
import { Describer, type Analysis, type Description, type Style } from "../../pipeline/describe.ts";
import { failure } from "../../shared/failure.ts";
import type { Augmentation } from "../../shared/settings.ts";
import { Accelerator } from "./accelerator.ts";
import { openGpu } from "./gpu.ts";
import { Tutor } from "./tutor.ts";

/** The cache holds up to twice this many, at up to 5 MB each. */
const ANALYSES = 10;
/** Learning waits until describing has been quiet for this long. */
const QUIET_MS = 250;

export class Engine {
  private describer!: Describer;
  private tutor!: Tutor;
  private readonly analyses = new QuickLRU<string, Analysis>({ maxSize: ANALYSES });
  private busy = 0;
  private lastBusy = 0;

  constructor(private readonly runtime: Runtime) {}

  holdLock(): Promise<string> {
    const name = crypto.randomUUID();
    return new Promise((held) => void navigator.locks.request(name, () => new Promise(() => held(name))));
  }

  async load(): Promise<void> {
    this.describer = await Describer.load(this.runtime, modelFiles, (cpu) => new Accelerator(cpu, openGpu));
    this.tutor = new Tutor(this.runtime, this.describer, () => this.quiet());
  }

  has(key: string): boolean {
    return Boolean(this.analyses.get(key));
  }

  look(key: string, picture: Picture): Promise<void> {
    this.describer.stopwatch.lap();
    return this.first(async () => void this.analyses.set(key, await this.describer.look(picture)));
  }

  async describe(key: string, style: Style): Promise<{ description: Description; stages: Record<string, number> }> {
    const description = await this.first(() => this.describer.describe(this.analysis(key), style));
    return { description, stages: this.describer.stopwatch.lap() };
  }

  describeAsTaught(key: string, style: Style): Promise<Description | undefined> {
    return this.first(() => this.tutor.describe(this.analysis(key), style));
  }

  more(key: string, told: string, style: Style): Promise<Description> {
    return this.first(async () => this.describer.more(await this.tutor.apply(this.analysis(key)), told, style));
  }

  ask(key: string, question: string, style: Style): Promise<string> {
    return this.first(() => this.describer.ask(this.analysis(key), question, style));
  }

  correctionsChanged(): void {
    this.tutor.reload();
  }

  /** Learns the oldest correction that is still to be learned. False when there is none. */
  learnNext(augment: Augmentation[]): Promise<boolean> {
    return this.tutor.learnNext({ replay: true, augment });
  }

  private analysis(key: string): Analysis {
    const analysis = this.analyses.get(key);
    if (!analysis) throw failure("failGone");
    return analysis;
  }

  private async first<Result>(work: () => Promise<Result>): Promise<Result> {
    this.busy++;
    try {
      return await work();
    } finally {
      this.busy--;
      this.lastBusy = performance.now();
    }
  }

  private async quiet(): Promise<void> {
    // Even the shortest wait lets the host's messages in.
    await delay(1);
    while (this.busy || performance.now() - this.lastBusy < QUIET_MS) await delay(50);
  }
}
