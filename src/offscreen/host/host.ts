/** Queues work for the model's worker, and caches what it said. */
import { proxy, transfer, type Remote } from "comlink";
import { isEqual, noop, once } from "es-toolkit";
import QuickLRU from "quick-lru";
import type { HostJobOptions } from "../../browser/jobs.ts";
import { call } from "../../browser/messages.ts";
import type { Picture } from "../../image/picture.ts";
import type { Description } from "../../shared/description.ts";
import { codeOf } from "../../shared/failure.ts";
import type { Described, EngineState, Priority } from "../../shared/protocol.ts";
import { inAllLanguages, type Wording } from "../../shared/settings.ts";
import type { Engine } from "../worker/engine.ts";
import { decode } from "./decode.ts";
import { PictureCache, type CachedPicture } from "./picture-cache.ts";
import { FairQueue } from "./queue.ts";
import { Supervisor } from "./supervisor.ts";
import { Translation } from "./translation.ts";

const DESCRIPTIONS = 500;

/** In English. `taught` is what the user's teaching and added languages make of it, where that is anything. */
interface Results {
  untaught: Description;
  taught?: Description;
}

export class Host {
  readonly pictures = new PictureCache();
  readonly translation = new Translation(() => this.announce(false));
  private readonly queue = new FairQueue();
  private readonly supervisor = new Supervisor({
    started: () => void this.learn(),
    slept: () => this.forgetPictures(),
  });
  private readonly untaught = new QuickLRU<string, Description>({ maxSize: DESCRIPTIONS });
  private results = new QuickLRU<string, Results>({ maxSize: DESCRIPTIONS });
  private readonly seen = new WeakSet<CachedPicture>();
  /** The picture last opened in the popup or panel, kept decoded so that its correction saves at once. */
  private opened?: { key: string; picture: Promise<Picture> };
  private holdsPrivate = false;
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
    { signal, onPartial, onUntaught }: Required<HostJobOptions>,
  ): Promise<Described> {
    const { key } = picture;
    const entry = JSON.stringify([key, wording.detail, wording.guessGender, wording.languages]);
    const ownEntry = JSON.stringify([entry, wording.addedLanguages]);
    const worded = once(async (untaught: Description) => {
      const description = await this.translation.of(untaught, wording);
      onUntaught({ key, description });
      return description;
    });
    const work = async (engine: Remote<Engine>): Promise<Results> => {
      // A change of teaching replaces the cache, so a result from before it goes to the old one.
      const { results } = this;
      // Each caller has a job of its own to cancel, and an earlier one may have done the work.
      if (results.has(ownEntry)) return results.get(ownEntry)!;
      if (!this.untaught.has(entry)) {
        const { description, stages } = await engine.describe(key, wording, proxy(onPartial));
        this.untaught.set(entry, description);
        this.stages = stages;
      }
      const untaught = this.untaught.get(entry)!;
      void worded(untaught);
      const result = { untaught, taught: await ownDescription(engine, key, wording, untaught) };
      results.set(ownEntry, result);
      return result;
    };
    this.holdsPrivate ||= picture.isPrivate;
    const result = this.results.get(ownEntry) ?? (await this.withAnalysis(picture, priority, signal, work));
    const untaught = await worded(result.untaught);
    return result.taught
      ? { key, description: await this.translation.of(result.taught, wording), untaught }
      : { key, description: untaught };
  }

  decoded(key: string): Promise<Picture> {
    if (this.opened?.key !== key) this.opened = { key, picture: decode(this.pictures.get(key)) };
    return this.opened.picture;
  }

  /** Loading the model can overlap with fetching and decoding a picture. */
  warmUp(): void {
    this.supervisor.use(async () => undefined).catch(() => undefined);
  }

  /** The worker ends too, since its memory holds pictures in many forms. */
  forgetPrivate(): void {
    if (!this.holdsPrivate) return;
    this.holdsPrivate = false;
    this.untaught.clear();
    this.results.clear();
    this.supervisor.sleep();
  }

  private forgetPictures(): void {
    this.pictures.clear();
    this.opened = undefined;
  }

  /** Queues `work`, which may count on the worker having analysed the picture. */
  async withAnalysis<Result>(
    picture: CachedPicture,
    priority: Priority,
    signal: AbortSignal,
    work: (engine: Remote<Engine>) => Promise<Result>,
  ): Promise<Result> {
    this.warmUp();
    // Decoding a new picture overlaps with whatever is running.
    const early = this.seen.has(picture) ? undefined : await decode(picture);
    this.seen.add(picture);
    const job = async (engine: Remote<Engine>): Promise<Result> => {
      if (!(await engine.has(picture.key))) {
        const pixels = early ?? (await decode(picture));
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
    this.results = new QuickLRU({ maxSize: DESCRIPTIONS });
    call("backgroundInternal", "descriptionsChanged", { withdrawn }).catch(() => undefined);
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

/** Nothing where the user's teaching and added languages change nothing. */
async function ownDescription(
  engine: Remote<Engine>,
  key: string,
  wording: Wording,
  untaught: Description,
): Promise<Description | undefined> {
  const style = inAllLanguages(wording);
  const taught = await engine.describeAsTaught(key, style);
  if (taught || isEqual(style, wording)) return taught;
  const { description } = await engine.describe(key, style, proxy(noop));
  return isEqual(description, untaught) ? undefined : description;
}
