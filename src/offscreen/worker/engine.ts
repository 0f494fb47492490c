/** What the worker offers its host. */
import { delay } from "es-toolkit";
import QuickLRU from "quick-lru";
import { modelFiles } from "../../browser/model-files.ts";
import type { Picture } from "../../image/picture.ts";
import { LearningDriver } from "../../learning/driver.ts";
import type { Runtime } from "../../onnx/runtime.ts";
import type { Analysis } from "../../pipeline/analysis/analysis.ts";
import { Describer } from "../../pipeline/describe.ts";
import { signalAwaiting, type Turn } from "../../shared/cancellation.ts";
import type { Answered, Description, Exchange, Style, Told } from "../../shared/description.ts";
import { failure } from "../../shared/failure.ts";
import type { Augmentation } from "../../shared/settings.ts";
import { databaseStore } from "../../storage/database-store.ts";
import { accelerateWith } from "./accelerator.ts";
import { openGpu } from "./gpu.ts";
import { withHeartbeat } from "./heartbeat.ts";

/** The cache holds up to twice this many, at up to 5 MB each. */
const ANALYSES = 10;
/** Learning waits until describing has been quiet for this long. */
const QUIET_MS = 250;

export class Engine {
  private describer!: Describer;
  private learning!: LearningDriver;
  private readonly analyses = new QuickLRU<string, Analysis>({ maxSize: ANALYSES });
  private busy = 0;
  private lastBusy = 0;

  constructor(private readonly runtime: Runtime) {}

  holdLock(): Promise<string> {
    const name = crypto.randomUUID();
    return new Promise((held) => void navigator.locks.request(name, () => new Promise(() => held(name))));
  }

  async load(onAlive: () => void): Promise<void> {
    const runtime = withHeartbeat(this.runtime, onAlive);
    const describer = await Describer.load(runtime, modelFiles, {
      accelerate: accelerateWith(openGpu),
      decoderDevice: "wasm",
    });
    this.describer = describer;
    this.learning = new LearningDriver(databaseStore, { runtime, files: modelFiles, describer }, () => this.quiet());
  }

  has(key: string): boolean {
    return Boolean(this.analyses.get(key));
  }

  analyse(key: string, picture: Picture): Promise<void> {
    this.describer.stopwatch.lap();
    return this.foreground(async () => void this.analyses.set(key, await this.describer.analyse(picture)));
  }

  async describe(
    key: string,
    style: Style,
    turn: Turn,
    onPartial: (description: Description) => void,
  ): Promise<{ description: Description; stages: Record<string, number> }> {
    const description = await this.inTurns(key, turn, (analysis, signal) =>
      this.describer.describe(analysis, style, { signal, onPartial }),
    );
    return { description, stages: this.describer.stopwatch.lap() };
  }

  describeAsTaught(key: string, style: Style, turn: Turn): Promise<Description | undefined> {
    return this.inTurns(key, turn, (analysis, signal) => this.learning.describe(analysis, style, { signal }));
  }

  more(key: string, told: Told, style: Style, turn: Turn): Promise<Description> {
    return this.inTurns(key, turn, async (analysis, signal) =>
      this.describer.more(await this.learning.apply(analysis), told, style, { signal }),
    );
  }

  ask(key: string, question: string, style: Style, turn: Turn, earlier?: Exchange): Promise<Answered> {
    return this.inTurns(key, turn, async (analysis, signal) =>
      this.describer.ask(await this.learning.apply(analysis), question, style, { signal, earlier }),
    );
  }

  correctionsChanged(): void {
    this.learning.reload();
  }

  /** Does the next step of learning. False when none is left. */
  learnNext(augment: Augmentation[]): Promise<boolean> {
    return this.learning.learnNext({ replay: true, augment });
  }

  /** Work on an analysed picture. At each checkpoint it awaits `turn`, and the host may make other calls meanwhile. */
  private async inTurns<Result>(
    key: string,
    turn: Turn,
    work: (analysis: Analysis, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const analysis = this.analyses.get(key);
    if (!analysis) throw failure("failGone");
    const signal = signalAwaiting(async () => {
      await turn();
      // Those calls may have pushed it out of the cache.
      this.analyses.set(key, analysis);
    });
    return this.foreground(() => work(analysis, signal));
  }

  /** Learning pauses while this runs. */
  private async foreground<Result>(work: () => Promise<Result>): Promise<Result> {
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
