/** All the pictures of one frame: it judges them, has them described, and writes their names. */
import type { Change, Priority, TabPreferences } from "../shared/protocol.ts";
import { signalReady } from "./announcer.ts";
import { Descriptions } from "./descriptions.ts";
import { Discovery } from "./discovery.ts";
import { focusedElement, lineage } from "./dom.ts";
import { screenShare } from "./layout.ts";
import { addressOf, isPainted, PICTURE_SELECTOR, type PictureElement } from "./picture-element.ts";
import { loaded } from "./pixels.ts";
import { Proximity } from "./proximity.ts";
import { Scheduler } from "./scheduler.ts";
import { plainViewObserver } from "./screen.ts";
import { SITES, type Site } from "./sites.ts";
import { Tracked } from "./tracked.ts";
import { judge } from "./verdict.ts";
import { isOrnament, isShown, isSmall } from "./visibility.ts";

/** On a page with more pictures than this, the rest are left alone until they come near. */
const EAGER = 500;
/** A picture still loading after this long, while near the screen, has stalled. */
const STALL_MS = 12_000;
const MAX_HURRIED = 8;
const SITE_CHECK_MS = 2000;

export class Feed {
  readonly pictures = new Map<Element, Tracked>();
  readonly descriptions: Descriptions;
  private readonly discovery: Discovery;
  private readonly proximity: Proximity;
  private readonly scheduler = new Scheduler((...job) => this.describeUnasked(...job));
  private readonly plainView = plainViewObserver((element, whole) => this.seen(this.pictures.get(element), whole));
  private site?: Site;
  private siteChecked = -Infinity;

  constructor(
    preferences: TabPreferences,
    private readonly signal: AbortSignal,
  ) {
    this.descriptions = new Descriptions(preferences, this.pictures, ({ element }) => this.examine(element));
    this.proximity = new Proximity((entered, left) => this.approached(entered, left), signal);
    this.discovery = new Discovery(
      {
        picture: (element) => this.found(element),
        affected: (changed) =>
          [...this.nearby]
            .map(({ element }) => element)
            .filter((element) => lineage(element).some((item) => changed.has(item))),
        moved: this.proximity.schedule,
      },
      signal,
    );
    document.addEventListener("visibilitychange", () => this.scheduler.wake(), { signal });
    document.addEventListener("focusin", () => this.hurryFocused(), { signal });
    for (const type of ["copy", "cut"]) addEventListener(type, () => this.unlabelSelected(), { capture: true, signal });
    signal.addEventListener("abort", () => [...this.pictures.values()].forEach((picture) => this.forget(picture)));
  }

  get preferences(): TabPreferences {
    return this.descriptions.preferences;
  }

  /** Whether some pictures are too far off to have been looked at. */
  get isPartial(): boolean {
    return this.proximity.size > EAGER;
  }

  get nearby(): ReadonlySet<Tracked> {
    return this.scheduler.nearby;
  }

  refresh(preferences: TabPreferences, change?: Change): void {
    this.descriptions.refresh(preferences, change);
    for (const { element } of this.pictures.values()) this.discovery.recheck(element);
    this.scheduler.readerMoved();
  }

  rescan(): void {
    if (!this.isPartial) this.discovery.rescan();
  }

  /** For when the reader asks. */
  catchUp(): void {
    this.discovery.flush();
    this.proximity.update();
    // What has just come near is only queued so far.
    this.discovery.flush();
  }

  private async describeUnasked(picture: Tracked, priority: Priority, signal: AbortSignal): Promise<void> {
    const wasWaiting = !picture.outcome;
    await this.descriptions.describe(picture, priority, { signal });
    if (!wasWaiting || !picture.outcome || this.preferences.cue === "none") return;
    // A reading cursor gives no sign of where it rests, except that it keeps that place on screen.
    const inView = [...this.nearby].filter(({ element, verdict }) => verdict && screenShare(element));
    const lastInView = inView.includes(picture) && inView.every(({ outcome }) => outcome);
    if (lastInView || focusedPictures().includes(picture.element)) signalReady(this.preferences.cue);
  }

  private found(element: PictureElement): void {
    // Most of what may be painted is an icon, and is not worth keeping track of.
    if (!this.pictures.has(element) && isPainted(element) && element.checkVisibility() && isSmall(element)) return;
    if (element.isConnected) this.proximity.add(element);
    else this.proximity.delete(element);
    if (!this.isPartial || this.pictures.has(element) || this.proximity.isNear(element)) this.examine(element);
  }

  private examine(element: PictureElement): void {
    if (this.signal.aborted) return;
    const picture = this.pictures.get(element) ?? new Tracked(element);
    if (!element.isConnected) return this.forget(picture);
    this.pictures.set(element, picture);

    const [site, address, isNear] = [this.findSite(), addressOf(element), this.proximity.isNear(element)];
    if (address !== picture.address) picture.reset(address);
    picture.shown = isShown(element, site) && !isOrnament(element, site);
    picture.verdict = picture.shown ? judge(element, site) : undefined;
    this.descriptions.recall(picture);
    this.discovery.quietly(() => picture.render(this.preferences));
    if (isNear) this.scheduler.nearby.add(picture);

    const automatic = this.preferences.mode === "auto";
    if (picture.verdict && automatic && isNear && !address) this.awaitLoad(picture);
    if (picture.verdict && this.descriptions.needsScreen(picture)) this.plainView.observe(element);
    else this.plainView.unobserve(element);
    if (picture.wanted && (automatic || picture.outcome)) {
      this.scheduler.waiting.add(picture);
      this.scheduler.wake();
    } else this.scheduler.waiting.delete(picture);
  }

  private forget(picture: Tracked): void {
    picture.reset();
    Object.assign(picture, { verdict: undefined, shown: false });
    this.discovery.quietly(() => picture.render(this.preferences));
    this.plainView.unobserve(picture.element);
    this.pictures.delete(picture.element);
    this.scheduler.waiting.delete(picture);
    this.scheduler.nearby.delete(picture);
  }

  private approached(entered: Element[], left: Element[]): void {
    for (const element of left) this.scheduler.nearby.delete(this.pictures.get(element)!);
    for (const element of entered) {
      this.pictures.get(element)?.retryAfterCrash();
      this.discovery.recheck(element as PictureElement);
    }
    this.scheduler.readerMoved();
  }

  private seen(picture: Tracked | undefined, whole: boolean): void {
    if (picture && this.descriptions.retryOnScreen(picture, whole)) this.examine(picture.element);
  }

  /** Should it load after all, its address changes and it is described as usual. */
  private awaitLoad(picture: Tracked): void {
    const { element, signal } = picture;
    // A reading cursor reaches a carousel's later slides without scrolling them into view.
    if (element instanceof HTMLImageElement && !picture.stallTimer) void loaded(element);
    picture.stallTimer ??= setTimeout(() => {
      if (signal.aborted || picture.outcome) return;
      picture.settle({ failure: "failTimeout" });
      this.examine(element);
    }, STALL_MS);
  }

  /** What is copied may be pasted into a message. */
  private unlabelSelected(): void {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return;
    for (const picture of this.pictures.values()) {
      if (!selection.containsNode(picture.element, true)) continue;
      this.discovery.quietly(() => picture.unlabel());
      this.discovery.recheck(picture.element);
    }
  }

  /** They may be too far off to have been looked at lately. */
  private hurryFocused(): void {
    for (const element of focusedPictures()) {
      this.examine(element);
      this.scheduler.hurry(this.pictures.get(element)!);
    }
  }

  /** An app may draw its marker late, but searching for it costs more on a larger page. */
  private findSite(): Site | undefined {
    if (this.site || performance.now() - this.siteChecked < SITE_CHECK_MS * (1 + this.proximity.size / EAGER))
      return this.site;
    this.siteChecked = performance.now();
    return (this.site = SITES.find(
      ({ hosts, marker }) => hosts?.test(location.hostname) || (marker && document.querySelector(marker)),
    ));
  }
}

function focusedPictures(): PictureElement[] {
  const focus = focusedElement() as PictureElement | null;
  if (!focus) return [];
  const inside = [...focus.querySelectorAll<PictureElement>(PICTURE_SELECTOR)].slice(0, MAX_HURRIED);
  return focus.matches(PICTURE_SELECTOR) ? [focus, ...inside] : inside;
}
