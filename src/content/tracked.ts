import { phrase } from "../browser/phrasing.ts";
import { t } from "../browser/strings.ts";
import type { Description } from "../shared/description.ts";
import type { FailureCode } from "../shared/failure.ts";
import type { Described, ListedPicture, Worded } from "../shared/protocol.ts";
import type { Preferences } from "../shared/settings.ts";
import { Label, type LabelText } from "./label.ts";
import type { PictureElement } from "./picture-element.ts";
import { authorText, type Verdict } from "./verdict.ts";

export type DescribeResult = (Described & { pageMayRead: boolean }) | { failure: FailureCode };

let count = 0;

/** One picture on the page, and what we have said about it. */
export class Tracked {
  readonly id = count++;
  address = "";
  /** Whether it is content that the reader may ask about. */
  shown = false;
  /** Present when it needs a name from us. */
  verdict?: Verdict;
  outcome?: DescribeResult;
  /** Its caption, while its text is still being read. */
  partial?: Description;
  /** The outcome predates a change of settings or teaching. It stands until a new one comes. */
  stale = false;
  private jobs = new AbortController();
  private label?: Label;
  private labelled?: DescribeResult;

  constructor(readonly element: PictureElement) {}

  /** Aborts when the element stops showing this picture. */
  get signal(): AbortSignal {
    return this.jobs.signal;
  }

  /** Drops what was said of the old picture, and cancels any work on it. */
  reset(address = ""): void {
    this.jobs.abort();
    Object.assign(this, { address, outcome: undefined, partial: undefined, jobs: new AbortController() });
  }

  get wanted(): boolean {
    return Boolean(this.verdict && this.address) && (!this.outcome || this.stale);
  }

  /** Brings the page in line with the verdict and the outcome, touching it only if something differs. */
  render(preferences: Preferences): void {
    const { verdict, label, outcome } = this;
    const text = verdict && this.labelText(preferences);
    // A new outcome is always written, or the page could tell whether its words changed.
    const same =
      label &&
      text &&
      outcome === this.labelled &&
      text.name === label.text.name &&
      sameVerdict(label.verdict, verdict);
    if (same && label.intact) return;
    label?.remove();
    this.label = text && new Label(verdict, text);
    this.labelled = outcome;
  }

  listed(preferences: Preferences): ListedPicture {
    const { id, outcome, partial, verdict } = this;
    if (outcome && "failure" in outcome) return { id, state: "failed", text: t(outcome.failure) };
    if (outcome) return { id, key: outcome.key, state: "done", text: phrase(outcome.description, preferences) };
    if (partial) return { id, state: "waiting", text: `${phrase(partial, preferences)} ${t("stillReading")}` };
    if (verdict && preferences.mode === "auto") return { id, state: "waiting", text: t("waiting") };
    const text = verdict ? "" : authorText(this.element);
    return text ? { id, state: "authored", text } : { id, state: "unasked", text: t("unasked") };
  }

  private labelText(preferences: Preferences): LabelText | undefined {
    const { outcome } = this;
    const status = (name: string): LabelText => ({ name, language: t("language"), final: false });
    if (!outcome) return preferences.mode === "auto" ? status(t("waiting")) : undefined;
    if ("failure" in outcome) return status(`${t("failed")} ${t(outcome.failure)}`);
    const { description, untaught = description, pageMayRead } = outcome;
    const spoken = (words: Worded): string =>
      phrase(words, { ...preferences, videoStill: this.element.matches("video") });
    // `lang` is there for the page to read, so it too follows the untaught description.
    const language = untaught.translation?.language ?? "en";
    return { name: spoken(description), language, final: true, alt: pageMayRead ? spoken(untaught) : undefined };
  }
}

function sameVerdict(a: Verdict, b: Verdict): boolean {
  const sameTarget = ({ element, kept }: Verdict["targets"][0], index: number): boolean =>
    element === b.targets[index].element && kept === b.targets[index].kept;
  return a.post === b.post && a.targets.length === b.targets.length && a.targets.every(sameTarget);
}
