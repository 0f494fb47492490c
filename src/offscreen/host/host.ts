/** Queues work for the model's worker, and caches what it said. */
import { transfer, type Remote } from "comlink";
import QuickLRU from "quick-lru";
import { call } from "../../browser/messages.ts";
import type { Description } from "../../pipeline/describe.ts";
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
  private readonly supervisor = new Supervisor({ started: () => void this.learn(), slept: () => this.pictures.clear() });
  private readonly untaught = new QuickLRU<string, Worded>({ maxSize: DESCRIPTIONS });
  private described = new QuickLRU<string, Promise<Described>>({ maxSize: DESCRIPTIONS });
  private readonly seen = new WeakSet<CachedPicture>();
  private stages: Record<string, number> = {};
  private learning?: "starting" | "running";
  private learningFailure?: EngineState["failure"];

  state(): EngineState {
    const { phase, failure = this.learningFailure } = this.supervisor;
    const learns = phase === "ready" && this.learning && !this.queue.size;
    return { phase: learns ? "learning" : phase, failure, waiting: this.queue.size, stages: this.stages };
  }

  describe(picture: CachedPicture, wording: Wording, priority: Priority): Promise<Described> {
    const { key } = picture;
    const entry = JSON.stringify([key, wording.detail, wording.guessGender, wording.translate]);
    const { described } = this;
    if (!described.has(entry)) {
      const result = this.withAnalysis(picture, priority, async (engine): Promise<Described> => {
        if (!this.untaught.has(entry)) {
          const { description, stages } = await engine.describe(key, wording);
          this.untaught.set(entry, await worded(description, wording));
          this.stages = stages;
        }
        const [untaught, taught] = [this.untaught.get(entry)!, await engine.describeAsTaught(key, wording)];
        return taught ? { key, description: await worded(taught, wording), untaught } : { key, description: untaught };
      });
      described.set(entry, result);
      result.catch(() => described.delete(entry));
    }
    return described.get(entry)!;
  }

  async withAnalysis<Result>(
    picture: CachedPicture,
    priority: Priority,
    work: (engine: Remote<Engine>) => Promise<Result>,
  ): Promise<Result> {
    // Loading the model, and fetching and decoding a new pixels, all overlap with whatever is running.
    this.supervisor.use(async () => undefined).catch(() => undefined);
    const early = this.seen.has(picture) ? undefined : await decode(await picture.encoded());
    this.seen.add(picture);
    return this.queue.add(picture.tabId, priority, () =>
      this.supervisor.use(async (engine) => {
        if (!(await engine.has(picture.key))) {
          const pixels = early ?? (await decode(await picture.encoded()));
          await engine.look(picture.key, transfer(pixels, [pixels.data.buffer]));
        }
        return work(engine);
      }),
    );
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
