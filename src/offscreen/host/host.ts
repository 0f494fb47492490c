/** Queues work for the model's worker, and caches what it said. */
import { proxy, transfer, type Remote } from "comlink";
import { isEqual, noop, once } from "es-toolkit";
import QuickLRU from "quick-lru";
import type { HostJobOptions } from "../../browser/jobs.ts";
import { call } from "../../browser/messages.ts";
import { availableKinds } from "../../browser/model-files.ts";
import type { Picture } from "../../image/picture.ts";
import type { Turn } from "../../shared/cancellation.ts";
import type { Description } from "../../shared/description.ts";
import { codeOf } from "../../shared/failure.ts";
import { Priority, type Described, type EngineState } from "../../shared/protocol.ts";
import { inAllLanguages, type Wording } from "../../shared/settings.ts";
import type { Engine } from "../worker/engine.ts";
import { decode } from "./decode.ts";
import { PictureCache, type CachedPicture } from "./picture-cache.ts";
import { FairQueue, type Claim } from "./queue.ts";
import { Supervisor } from "./supervisor.ts";
import { Translation } from "./translation.ts";

const DESCRIPTIONS = 500;

/** In English. `taught` is what the user's teaching and added languages make of it, where that is anything. */
interface Results {
  untaught: Description;
  taught?: Description;
}

/** A description in the making, with the stages that its callers hear of. */
interface Progress {
  claim: Claim;
  /** Comes only where there is text to wait for. */
  caption: PromiseWithResolvers<Description>;
  untaught: PromiseWithResolvers<Description>;
}

/** It hands `turn` on to the worker. */
type Work<Result> = (engine: Remote<Engine>, turn: Turn) => Promise<Result>;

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
  private readonly underway = new Map<string, Progress & { ended: Promise<unknown> }>();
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
    const entry = ownEntryOf(key, wording);
    const captioned = once(async (caption: Description) =>
      onPartial({ key, description: await this.translation.of(caption, wording), stillReading: true }),
    );
    const worded = once(async (untaught: Description) => {
      const description = await this.translation.of(untaught, wording);
      onUntaught({ key, description });
      return description;
    });
    const follow = ({ caption, untaught }: Progress): void => {
      void caption.promise.then(captioned);
      void untaught.promise.then(worded);
    };
    this.holdsPrivate ||= picture.isPrivate;
    // Where an earlier caller's job has the same work in hand, this one hurries it, and takes over only if it is cancelled.
    for (let earlier; (earlier = this.underway.get(entry)); await earlier.ended) {
      earlier.claim.priority = Math.min(earlier.claim.priority, priority);
      follow(earlier);
    }
    const start = (): Promise<Results> => {
      const progress: Progress = {
        claim: { owner: picture.tabId, priority },
        caption: Promise.withResolvers(),
        untaught: Promise.withResolvers(),
      };
      follow(progress);
      const job = this.workOut(picture, wording, progress, signal).finally(() => this.underway.delete(entry));
      this.underway.set(entry, { ...progress, ended: job.catch(noop) });
      return job;
    };
    const result = this.results.get(entry) ?? (await start());
    const untaught = await worded(result.untaught);
    return result.taught
      ? { key, description: await this.translation.of(result.taught, wording), untaught }
      : { key, description: untaught };
  }

  /** For what the reader asks of a picture that they have opened. */
  asked<Result>(key: string, signal: AbortSignal, work: Work<Result>): Promise<Result> {
    const picture = this.pictures.get(key);
    return this.withAnalysis(picture, { owner: picture.tabId, priority: Priority.Asked }, signal, work);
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
  private async withAnalysis<Result>(
    picture: CachedPicture,
    claim: Claim,
    signal: AbortSignal,
    work: Work<Result>,
  ): Promise<Result> {
    this.warmUp();
    // Decoding a new picture overlaps with whatever is running.
    const early = this.seen.has(picture) ? undefined : await decode(picture);
    this.seen.add(picture);
    const job: Work<Result> = async (engine, turn) => {
      if (!(await engine.has(picture.key))) {
        const pixels = early ?? (await decode(picture));
        await engine.analyse(picture.key, transfer(pixels, [pixels.data.buffer]));
      }
      signal.throwIfAborted();
      return work(engine, proxy(turn));
    };
    return this.queue.add(claim, (turn) => this.supervisor.use((engine) => job(engine, turn)), signal);
  }

  /** Tells the worker and every open page, then learns whatever is new. */
  correctionsChanged(withdrawn: boolean): void {
    this.supervisor.use((engine) => engine.correctionsChanged()).catch(() => undefined);
    this.announce(withdrawn);
    void this.learn();
  }

  private workOut(picture: CachedPicture, wording: Wording, progress: Progress, signal: AbortSignal): Promise<Results> {
    const { key } = picture;
    const entry = entryOf(key, wording);
    return this.withAnalysis(picture, progress.claim, signal, async (engine, turn) => {
      if (!this.untaught.has(entry)) {
        const { description, stages } = await engine.describe(key, wording, turn, proxy(progress.caption.resolve));
        this.untaught.set(entry, description);
        this.stages = stages;
      }
      const untaught = this.untaught.get(entry)!;
      progress.untaught.resolve(untaught);
      // A change of teaching replaces the cache, so a result from before it goes to the old one.
      const { results } = this;
      // A checkpoint here means that the text is being read again, as it is for added languages.
      const rereading = proxy(() => {
        progress.caption.resolve(untaught);
        return turn();
      });
      const result = { untaught, taught: await ownDescription(engine, key, wording, untaught, rereading) };
      results.set(ownEntryOf(key, wording), result);
      return result;
    });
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
        const augment = await availableKinds((await call("backgroundInternal", "settings", {})).settings.augment);
        while (await this.supervisor.use((engine) => engine.learnNext(augment))) this.announce(false);
      }
    } catch (error) {
      this.learningFailure = codeOf(error);
    } finally {
      this.learning = undefined;
    }
  }
}

const entryOf = (key: string, { detail, guessGender, languages }: Wording): string =>
  JSON.stringify([key, detail, guessGender, languages]);
const ownEntryOf = (key: string, wording: Wording): string =>
  JSON.stringify([entryOf(key, wording), wording.addedLanguages]);

/** Nothing where the user's teaching and added languages change nothing. */
async function ownDescription(
  engine: Remote<Engine>,
  key: string,
  wording: Wording,
  untaught: Description,
  turn: Turn,
): Promise<Description | undefined> {
  const style = inAllLanguages(wording);
  const taught = await engine.describeAsTaught(key, style, turn);
  if (taught || isEqual(style, wording)) return taught;
  const { description } = await engine.describe(key, style, turn, proxy(noop));
  return isEqual(description, untaught) ? undefined : description;
}
