/** All the pictures of one frame: it judges them, has them described, and writes their names. */
import QuickLRU from "quick-lru";
import { runJob } from "../browser/jobs.ts";
import type { Description } from "../shared/description.ts";
import { codeOf, failure } from "../shared/failure.ts";
import { Priority, type Protocol } from "../shared/protocol.ts";
import type { Preferences } from "../shared/settings.ts";
import { signalReady } from "./announcer.ts";
import { Discovery } from "./discovery.ts";
import { focusedElement, lineage } from "./dom.ts";
import { addressOf, type PictureElement } from "./picture-element.ts";
import { pixelsOf, type Pixels } from "./pixels.ts";
import { Scheduler } from "./scheduler.ts";
import { SITES, type Site } from "./sites.ts";
import { Tracked, type DescribeResult } from "./tracked.ts";
import { judge } from "./verdict.ts";
import { isOrnament, isShown } from "./visibility.ts";

const NEARBY = "250%";
/** A picture still loading after this long, while near the screen, has stalled. */
const STALL_MS = 12_000;

export class Feed {
  readonly pictures = new Map<Element, Tracked>();
  readonly discovery: Discovery;
  private readonly scheduler = new Scheduler((picture, priority) => this.describe(picture, priority));
  /** By address, so that copies and rebuilt rows are named at once. */
  private outcomes = new QuickLRU<string, DescribeResult>({ maxSize: 300 });
  private readonly proximity: IntersectionObserver;
  private site?: Site;
  private siteChecked = -Infinity;

  constructor(
    public preferences: Preferences,
    private readonly signal: AbortSignal,
  ) {
    const margins = { rootMargin: NEARBY, scrollMargin: NEARBY };
    this.proximity = new IntersectionObserver((entries) => this.approached(entries), margins);
    this.discovery = new Discovery(
      {
        picture: (element) => this.examine(element),
        affected: (changed) =>
          [...this.scheduler.nearby]
            .map(({ element }) => element)
            .filter((element) => lineage(element).some((item) => changed.has(item))),
      },
      signal,
    );
    document.addEventListener("visibilitychange", () => this.scheduler.wake(), { signal });
    document.addEventListener("focusin", () => this.focused().forEach((picture) => this.scheduler.hurry(picture)), {
      signal,
    });
    signal.addEventListener("abort", () => [...this.pictures.values()].forEach((picture) => this.forget(picture)));
  }

  refresh(preferences: Preferences, teaching: Parameters<Protocol["page"]["refresh"]>[0]["teaching"]): void {
    const reworded = (["detail", "guessGender", "translate"] as const).some(
      (key) => preferences[key] !== this.preferences[key],
    );
    this.preferences = preferences;
    if (reworded || teaching) this.outcomes = new QuickLRU({ maxSize: this.outcomes.maxSize });
    for (const picture of this.pictures.values()) {
      const { outcome } = picture;
      if (teaching === "withdrawn" && outcome && "untaught" in outcome && outcome.untaught) {
        picture.outcome = { ...outcome, description: outcome.untaught, untaught: undefined };
      }
      picture.stale ||= reworded || Boolean(teaching);
      this.discovery.recheck(picture.element);
    }
    this.scheduler.readerMoved();
  }

  /** Describes a picture, and keeps the outcome unless the picture or the settings have changed meanwhile. */
  async describe(picture: Tracked, priority: Priority, pixels?: () => Promise<Pixels>): Promise<DescribeResult> {
    const [{ address, element }, { outcomes, preferences }] = [picture, this];
    const { detail, guessGender, translate } = preferences;
    let outcome: DescribeResult;
    try {
      if (!address && !pixels) throw failure("failTimeout");
      const { source, pageMayRead } = await (pixels?.() ?? pixelsOf(element, address));
      if (addressOf(element) !== address || !element.isConnected) throw failure("failGone");
      const wording = { detail, guessGender, translate };
      const { signal } = picture;
      const onPartial = (partial: Description): void => void (picture.partial = partial);
      outcome = { ...(await runJob("describe", { source, wording, priority }, { signal, onPartial })), pageMayRead };
    } catch (error) {
      outcome = { failure: codeOf(error) };
    }
    const gone = "failure" in outcome && ["failGone", "failCancelled"].includes(outcome.failure);
    if (outcomes === this.outcomes && picture.address === address && !gone) {
      const first = !picture.outcome;
      if (!("failure" in outcome)) outcomes.set(address, outcome);
      Object.assign(picture, { outcome, stale: false });
      if (first && priority !== Priority.Ahead && this.focused().includes(picture)) signalReady(preferences.cue);
    }
    this.examine(element);
    return outcome;
  }

  private examine(element: PictureElement): void {
    if (this.signal.aborted) return;
    const picture = this.pictures.get(element) ?? new Tracked(element);
    if (!element.isConnected) return this.forget(picture);
    if (!this.pictures.has(element)) this.proximity.observe(element);
    this.pictures.set(element, picture);

    const [site, address] = [this.findSite(), addressOf(element)];
    if (address !== picture.address) picture.reset(address);
    picture.shown = isShown(element, site) && !isOrnament(element, site);
    picture.verdict = picture.shown ? judge(element, site) : undefined;
    if (picture.wanted && this.outcomes.has(address))
      Object.assign(picture, { outcome: this.outcomes.get(address), stale: false });
    this.discovery.quietly(() => picture.render(this.preferences));

    if (picture.wanted && (this.preferences.mode === "auto" || picture.outcome)) {
      this.scheduler.waiting.add(picture);
      this.scheduler.wake();
    } else this.scheduler.waiting.delete(picture);
  }

  private forget(picture: Tracked): void {
    picture.reset();
    picture.verdict = undefined;
    this.discovery.quietly(() => picture.render(this.preferences));
    this.proximity.unobserve(picture.element);
    this.pictures.delete(picture.element);
    this.scheduler.waiting.delete(picture);
    this.scheduler.nearby.delete(picture);
  }

  private approached(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      const picture = this.pictures.get(target);
      if (!picture) continue;
      if (!isIntersecting) this.scheduler.nearby.delete(picture);
      else {
        this.scheduler.nearby.add(picture);
        this.discovery.recheck(picture.element);
        if (!picture.address) setTimeout(() => this.giveUpIfStalled(picture), STALL_MS);
      }
    }
    this.scheduler.readerMoved();
  }

  /** Should it load after all, its address changes and it is described as usual. */
  private giveUpIfStalled(picture: Tracked): void {
    const { element, verdict, address, outcome } = picture;
    const deferred = element.getAttribute("loading") === "lazy" && element.getBoundingClientRect().top > innerHeight;
    if (!verdict || address || outcome || deferred || this.preferences.mode !== "auto") return;
    picture.outcome = { failure: "failTimeout" };
    this.examine(element);
  }

  private focused(): Tracked[] {
    const focus = focusedElement();
    if (!focus) return [];
    const inside = [focus, ...[...focus.querySelectorAll("img, video, [role=img]")].slice(0, 8)];
    return inside.flatMap((element) => this.pictures.get(element) ?? []);
  }

  /** An app may draw its marker late, but searching for it costs more on a larger page. */
  private findSite(): Site | undefined {
    if (this.site || performance.now() - this.siteChecked < 2000) return this.site;
    this.siteChecked = performance.now();
    return (this.site = SITES.find(
      ({ hosts, marker }) => hosts?.test(location.hostname) || (marker && document.querySelector(marker)),
    ));
  }
}
