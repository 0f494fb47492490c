/** Queues work for the model's worker, and caches what it said. */
import { proxy, transfer, type Remote } from "comlink";
import QuickLRU from "quick-lru";
import { call } from "../../browser/messages.ts";
import type { Description, JobOptions } from "../../shared/description.ts";
import { codeOf } from "../../shared/failure.ts";
import type { Described, EngineState, Priority, Worded, Wording } from "../../shared/protocol.ts";
import type { Engine } from "../worker/engine.ts";
import { decode } from "./decode.ts";
import { PictureCache, type CachedPicture } from "./picture-cache.ts";
import { FairQueue } from "./queue.ts";
import { Supervisor } from "./supervisor.ts";
import { translated } from "./translation.ts";

const DESCRIPTIONS = 500;

export class Host {
  readonly pictures = new PictureCache();
  private readonly queue = new FairQueue();
  private readonly supervisor = new Supervisor({
    started: () => void this.learn(),
    slept: () => this.pictures.clear(),
  });
  private readonly untaught = new QuickLRU<string, Worded>({ maxSize: DESCRIPTIONS });
  private described = new QuickLRU<string, Described>({ maxSize: DESCRIPTIONS });
  private readonly seen = new WeakSet<CachedPicture>();
  private stages: Record<string, number> = {};
  private learning?: "starting" | "running";
  private learningFailure?: EngineState["failure"];

  state(): EngineState {
    const { phase, failure = this.learningFailure } = this.supervisor;
    const learns = phase === "ready" && this.learning && !this.queue.size;
    return { phase: learns ? "learning" : phase, failure, waiting: this.queue.size, stages: this.stages };
  }

  async describe(
    picture: CachedPicture,
    wording: Wording,
    priority: Priority,
    { signal, onPartial }: Required<JobOptions>,
  ): Promise<Described> {
    const { key } = picture;
    const entry = JSON.stringify([key, wording.detail, wording.guessGender, wording.translate]);
    const work = async (engine: Remote<Engine>): Promise<Described> => {
      // A change of teaching replaces the cache, so a result from before it goes to the old one.
      const { described } = this;
      // Each caller has a job of its own to cancel, and an earlier one may have done the work.
      if (described.has(entry)) return described.get(entry)!;
      if (!this.untaught.has(entry)) {
        const { description, stages } = await engine.describe(key, wording, proxy(onPartial));
        this.untaught.set(entry, await worded(description, wording));
        this.stages = stages;
      }
      const [untaught, taught] = [this.untaught.get(entry)!, await engine.describeAsTaught(key, wording)];
      const result = taught
        ? { key, description: await worded(taught, wording), untaught }
        : { key, description: untaught };
      described.set(entry, result);
      return result;
    };
    return this.described.get(entry) ?? this.withAnalysis(picture, priority, signal, work);
  }

  /** Queues `work`, which may count on the worker having analysed the picture. */
  async withAnalysis<Result>(
    picture: CachedPicture,
    priority: Priority,
    signal: AbortSignal,
    work: (engine: Remote<Engine>) => Promise<Result>,
  ): Promise<Result> {
    // Loading the model, and fetching and decoding a new picture, all overlap with whatever is running.
    this.supervisor.use(async () => undefined).catch(() => undefined);
    const early = this.seen.has(picture) ? undefined : await decode(await picture.encoded());
    this.seen.add(picture);
    const job = async (engine: Remote<Engine>): Promise<Result> => {
      if (!(await engine.has(picture.key))) {
        const pixels = early ?? (await decode(await picture.encoded()));
        await engine.analyse(picture.key, transfer(pixels, [pixels.data.buffer]));
      }
      signal.throwIfAborted();
      const cancel = (): void => void engine.cancel();
      signal.addEventListener("abort", cancel);
      return work(engine).finally(() => signal.removeEventListener("abort", cancel));
    };
    return this.queue.add(picture.tabId, priority, () => this.supervisor.use(job), signal);
  }

  /** Tells the worker and every open page, then learns whatever is new. */
  correctionsChanged(withdrawn: boolean): void {
    this.supervisor.use((engine) => engine.correctionsChanged()).catch(() => undefined);
    this.announce(withdrawn);
    void this.learn();
  }

  private announce(withdrawn: boolean): void {
    this.described = new QuickLRU({ maxSize: DESCRIPTIONS });
    call("backgroundInternal", "teachingChanged", { withdrawn }).catch(() => undefined);
  }

  private async learn(): Promise<void> {
    const running = this.learning;
    this.learning = "starting";
    if (running) return;
    this.learningFailure = undefined;
    try {
      // A change that comes in while the last check runs sets "starting" again.
      while (this.learning === "starting") {
        this.learning = "running";
        const { augment } = (await call("backgroundInternal", "settings", {})).settings;
        while (await this.supervisor.use((engine) => engine.learnNext(augment))) this.announce(false);
      }
    } catch (error) {
      this.learningFailure = codeOf(error);
    } finally {
      this.learning = undefined;
    }
  }
}

export const worded = async (description: Description, { translate }: Wording): Promise<Worded> =>
  translate ? translated(description) : description;
