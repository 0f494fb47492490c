/** Has the pictures of one frame described, and keeps their outcomes true as settings and teaching change. */
import { compact, isEqual } from "es-toolkit";
import QuickLRU from "quick-lru";
import { captionFirst, runJob, type HostJobOptions } from "../browser/jobs.ts";
import { codeOf, failure } from "../shared/failure.ts";
import {
  Priority,
  type Change,
  type Described,
  type PictureSource,
  type TabPreferences,
  type Worded,
} from "../shared/protocol.ts";
import { wordingOf } from "../shared/settings.ts";
import { likelyLanguages } from "./languages.ts";
import { addressOf, isChanging } from "./picture-element.ts";
import { loaded } from "./pixels.ts";
import { currentFrameOf, Sources } from "./sources.ts";
import type { Outcome, Tracked } from "./tracked.ts";

const REMEMBERED = 300;

interface DescribeOptions extends Pick<HostJobOptions, "signal" | "onPartial"> {
  /** Whether the reader opened this very picture. */
  asked?: boolean;
}

export class Descriptions {
  /** By address, so that copies and rebuilt rows are named at once. */
  private remembered = new QuickLRU<string, Outcome>({ maxSize: REMEMBERED });
  private readonly sources = new Sources((origin) => this.forgetFetchesFrom(origin));

  constructor(
    public preferences: TabPreferences,
    private readonly pictures: Map<Element, Tracked>,
    private readonly onChange: (picture: Tracked) => void,
  ) {}

  refresh(preferences: TabPreferences, change?: Change): void {
    const outdated = change || !isEqual(wordingOf(preferences), wordingOf(this.preferences));
    this.preferences = preferences;
    if (!outdated) return;
    this.remembered = new QuickLRU({ maxSize: REMEMBERED });
    for (const picture of this.pictures.values()) {
      const { outcome } = picture;
      if (change === "withdrawn" && outcome && "key" in outcome)
        picture.settle({ ...outcome, description: outcome.untaught ?? outcome.description, untaught: undefined });
      picture.stale = true;
    }
  }

  recall(picture: Tracked): void {
    const outcome = picture.wanted && this.remembered.get(picture.address);
    if (outcome && !(picture.element instanceof HTMLVideoElement)) picture.settle(outcome);
  }

  /** The picture keeps the outcome, unless it or the settings have changed meanwhile. */
  async describe(picture: Tracked, priority: Priority, options: DescribeOptions = {}): Promise<Outcome> {
    const [{ address, element, signal }, { remembered }] = [picture, this];
    const isCurrent = (): boolean => remembered === this.remembered && !signal.aborted;
    let [pageMayRead, written] = [false, false];
    const onUntaught = (described: Described): void => {
      if (!isCurrent()) return;
      // What the user taught stands until its successor comes.
      const taught = picture.outcome && "key" in picture.outcome && picture.outcome.untaught && picture.outcome;
      const description = taught ? taught.description : described.description;
      picture.settle({ ...described, description, untaught: described.description, pageMayRead });
      written = true;
      this.onChange(picture);
    };
    const job = (source: PictureSource): Promise<Described> => {
      if (!picture.source && (addressOf(element) !== address || !element.isConnected)) throw failure("failGone");
      pageMayRead = "blob" in source && source.secret === undefined;
      const onPartial = (partial: Described): void => {
        picture.partial = partial.description;
        if (isCurrent()) this.onChange(picture);
        options.onPartial?.(partial);
      };
      const either = AbortSignal.any(compact([signal, options.signal]));
      return this.run(source, priority, { signal: either, onPartial, onUntaught });
    };
    const outcome = await (
      address || picture.source
        ? this.sources.describe(picture, Boolean(options.asked), job)
        : Promise.reject(failure("failTimeout"))
    ).then(
      (described): Outcome => ({ ...described, pageMayRead }),
      (error: unknown): Outcome => ({ failure: codeOf(error) }),
    );
    if ("failure" in outcome && ["failGone", "failCancelled"].includes(outcome.failure)) picture.stale ||= written;
    else if (isCurrent()) {
      const isOfAddress =
        !picture.source && !(element instanceof HTMLVideoElement) && !this.sources.isUnverified(picture);
      if ("key" in outcome && isOfAddress) remembered.set(address, outcome);
      picture.settle(outcome, { unseen: written && "key" in outcome });
    }
    this.onChange(picture);
    return outcome;
  }

  /** As soon as it is ready, so that not even its timing depends on teaching. */
  untaught(picture: Tracked): Promise<Worded> {
    return new Promise((resolve, reject) => {
      this.run(picture.source!, Priority.Asked, { onUntaught: ({ description }) => resolve(description) }).then(
        (described) => picture.settle({ ...described, pageMayRead: true }),
        reject,
      );
    });
  }

  /** For the panel and the popup, which ask the host for any text that is still being read. */
  async open(picture: Tracked): Promise<Described> {
    const { element } = picture;
    if (isChanging(element)) {
      const frame = await currentFrameOf(element);
      return captionFirst((onPartial) => this.run(frame, Priority.Asked, { onPartial }));
    }
    if (element instanceof HTMLImageElement && !element.complete) {
      await loaded(element);
      this.onChange(picture);
    }
    const first = await captionFirst(async (onPartial) => {
      const outcome = await this.describe(picture, Priority.Asked, { asked: true, onPartial });
      if ("failure" in outcome) throw failure(outcome.failure);
      return outcome;
    });
    // An early caption is untaught, so a name that the picture has already is the better start.
    const { outcome } = picture;
    const isNamed = first.stillReading && outcome && "key" in outcome && outcome.key === first.key;
    return isNamed ? { ...outcome, stillReading: true } : first;
  }

  /** Whether the screen could settle what the file did not. */
  needsScreen(picture: Tracked): boolean {
    const { outcome, compared } = picture;
    if (!outcome) return false;
    return "failure" in outcome
      ? outcome.failure === "failUnreachable"
      : !compared && this.sources.isUnverified(picture);
  }

  retryOnScreen(picture: Tracked, whole: boolean): boolean {
    if (!this.needsScreen(picture) || ("failure" in picture.outcome! && !whole)) return false;
    return (picture.stale = picture.compared = true);
  }

  private run(source: PictureSource, priority: Priority, options?: HostJobOptions): Promise<Described> {
    return runJob("describe", { source, wording: wordingOf(this.preferences, likelyLanguages()), priority }, options);
  }

  private forgetFetchesFrom(origin: string): void {
    this.remembered.clear();
    for (const picture of [...this.pictures.values()].filter(({ fetchedFrom }) => fetchedFrom === origin)) {
      picture.reset(picture.address);
      this.onChange(picture);
    }
  }
}
