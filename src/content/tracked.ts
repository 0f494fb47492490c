import { isEqualWith } from "es-toolkit";
import { phrase } from "../browser/phrasing.ts";
import { t } from "../browser/strings.ts";
import { readersLanguage } from "../browser/translator.ts";
import type { FailureCode } from "../shared/failure.ts";
import type { Described, ListedPicture, PictureSource, TabPreferences, Worded } from "../shared/protocol.ts";
import { removeCopiedLabel } from "./authored.ts";
import { isInEditor } from "./dom.ts";
import { Label, type LabelText } from "./label.ts";
import { buttonAnchorOf, MoreButton } from "./more-button.ts";
import type { PictureElement } from "./picture-element.ts";
import { authorText, type Verdict } from "./verdict.ts";

export type Outcome = (Described & { pageMayRead: boolean }) | { failure: FailureCode };

let count = 0;

/** One picture on the page, and what we have said about it. */
export class Tracked {
  readonly id = count++;
  address = "";
  /** Whether it is content that the reader may ask about. */
  shown = false;
  /** Present when it needs a name from us. */
  verdict?: Verdict;
  outcome?: Outcome;
  /** Its caption, while its text is still being read. */
  partial?: Worded;
  /** The outcome predates a change of settings or teaching. It stands until a new one comes. */
  stale = false;
  /** Pixels that cannot be had again: a screenshot, or a file that the user attached. */
  source?: PictureSource;
  /** The origin that a second fetch went to, and whether its answer has had its turn to be compared with the screen. */
  fetchedFrom?: string;
  compared = false;
  stallTimer?: ReturnType<typeof setTimeout>;
  private jobs = new AbortController();
  private label?: Label;
  /** What the page can see of the label. */
  private written?: string;
  private revision = 0;
  private button?: MoreButton;

  constructor(readonly element: PictureElement) {}

  /** Aborts when the element stops showing this picture. */
  get signal(): AbortSignal {
    return this.jobs.signal;
  }

  get wanted(): boolean {
    return Boolean(this.verdict && this.address) && (!this.outcome || this.stale);
  }

  /** Whether its caption is all that it has so far. */
  get lacksText(): boolean {
    return Boolean(this.partial && !this.outcome);
  }

  /** Drops what was said of the old picture, and cancels any work on it. */
  reset(address = ""): void {
    this.jobs.abort();
    [this.address, this.jobs, this.compared] = [address, new AbortController(), false];
    this.outcome = this.partial = this.source = this.fetchedFrom = this.stallTimer = undefined;
  }

  /** A new outcome is written whether or not its words differ, or the page could tell. An `unseen` one differs only in teaching. */
  settle(outcome: Outcome, { unseen = false } = {}): void {
    [this.outcome, this.stale] = [outcome, false];
    if (!unseen) this.revision++;
  }

  retryAfterCrash(): void {
    this.stale ||= Boolean(this.outcome && "failure" in this.outcome && this.outcome.failure === "failCrashed");
  }

  /** Brings the page in line with the verdict and the outcome, touching it only if something differs. */
  render(preferences: TabPreferences): void {
    const { verdict, label, element } = this;
    const anchor = preferences.moreButtons && this.shown ? buttonAnchorOf(element) : undefined;
    if (!this.button?.isAfter(anchor)) {
      this.button?.remove();
      this.button = anchor && new MoreButton(element, anchor);
    }
    const text = verdict && this.labelText(preferences);
    const written =
      text &&
      JSON.stringify([this.revision, text.final || !this.outcome || text.name, text.language, preferences.shortMarker]);
    if (label?.intact && text && written === this.written && isEqualWith(label.verdict, verdict, sameElement))
      return label.reword(text.name);
    this.unlabel();
    [this.label, this.written] = [text && new Label(verdict, text), written];
    if (!text && this.shown && isInEditor(element)) removeCopiedLabel(element);
  }

  unlabel(): void {
    this.label?.remove();
    this.label = undefined;
  }

  listed(preferences: TabPreferences): ListedPicture {
    const { id, outcome, partial, verdict } = this;
    if (outcome && "failure" in outcome) return { id, state: "failed", text: t(outcome.failure) };
    if (outcome) return { id, key: outcome.key, state: "done", text: phrase(outcome.description, preferences) };
    if (partial) return { id, state: "waiting", text: `${phrase(partial, preferences)} ${t("stillReading")}` };
    if (verdict && preferences.mode === "auto") return { id, state: "waiting", text: t("waiting") };
    const text = verdict ? "" : authorText(this.element);
    return text ? { id, state: "authored", text } : { id, state: "unasked", text: t("unasked") };
  }

  private labelText(preferences: TabPreferences): LabelText | undefined {
    const { outcome } = this;
    if (outcome && "failure" in outcome)
      return { name: `${t("failed")} ${t(outcome.failure)}`, language: t("language"), final: false };
    if (!outcome) {
      if (preferences.mode !== "auto") return undefined;
      // The caption only rewords the waiting name, which the page does not see. So that has the caption's language from the start.
      const language = (preferences.translate && readersLanguage()) || t("language");
      return { name: this.listed(preferences).text, language, final: false };
    }
    const { description, untaught = description, pageMayRead } = outcome;
    const spoken = (words: Worded): string =>
      phrase(words, { ...preferences, videoStill: this.element.matches("video") });
    // `lang` is there for the page to read, so it too follows the untaught description.
    const language = untaught.translation?.language ?? "en";
    return { name: spoken(description), language, final: true, alt: pageMayRead ? spoken(untaught) : undefined };
  }
}

const sameElement = (a: unknown, b: unknown): boolean | undefined => (a instanceof Element ? a === b : undefined);
