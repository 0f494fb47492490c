/** Queues work for the model's worker, and caches what it said. */
import { transfer, type Remote } from "comlink";
import QuickLRU from "quick-lru";
import { call } from "../browser/messages.ts";
import type { Description } from "../pipeline/describer.ts";
import { codeOf } from "../shared/failure.ts";
import { Priority, type Described, type EngineState, type Worded, type Wording } from "../shared/protocol.ts";
import { decode } from "./decode.ts";
import type { Engine } from "./engine.ts";
import { Gallery, type Exhibit } from "./gallery.ts";
import { FairQueue } from "./queue.ts";
import { Supervisor } from "./supervisor.ts";
import { translated } from "./translation.ts";

const DESCRIPTIONS = 500;

export class Host {
  readonly gallery = new Gallery();
  private readonly queue = new FairQueue();
  private readonly supervisor = new Supervisor({ started: () => void this.learn(), slept: () => this.gallery.clear() });
  private readonly untaught = new QuickLRU<string, Worded>({ maxSize: DESCRIPTIONS });
  private described = new QuickLRU<string, Promise<Described>>({ maxSize: DESCRIPTIONS });
  private readonly seen = new WeakSet<Exhibit>();
  private stages: Record<string, number> = {};
  private learning?: "starting" | "running";
  private learningFailure?: EngineState["failure"];

  state(): EngineState {
    const { phase, failure = this.learningFailure } = this.supervisor;
    const learns = phase === "ready" && this.learning && !this.queue.size;
    return { phase: learns ? "learning" : phase, failure, waiting: this.queue.size, stages: this.stages };
  }

  describe(exhibit: Exhibit, wording: Wording, priority: Priority): Promise<Described> {
    const { key } = exhibit;
    const entry = JSON.stringify([key, wording.detail, wording.guessGender, wording.translate]);
    const { described } = this;
    if (!described.has(entry)) {
      const result = this.withSight(exhibit, priority, async (engine): Promise<Described> => {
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

  async withSight<Result>(
    exhibit: Exhibit,
    priority: Priority,
    work: (engine: Remote<Engine>) => Promise<Result>,
  ): Promise<Result> {
    // Loading the model, and fetching and decoding a new picture, all overlap with whatever is running.
    this.supervisor.use(async () => undefined).catch(() => undefined);
    const early = this.seen.has(exhibit) ? undefined : await decode(await exhibit.encoded());
    this.seen.add(exhibit);
    return this.queue.add(exhibit.tabId, priority, () =>
      this.supervisor.use(async (engine) => {
        if (!(await engine.has(exhibit.key))) {
          const picture = early ?? (await decode(await exhibit.encoded()));
          await engine.look(exhibit.key, transfer(picture, [picture.data.buffer]));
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
    call("desk", "teachingChanged", { withdrawn }).catch(() => undefined);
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
        const { augment } = (await call("desk", "settings", {})).settings;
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
