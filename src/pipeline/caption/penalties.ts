/** The beam penalty: what a caption loses for differing from what was seen, in nats, like the decoder's log probabilities. */
import { compact, escapeRegExp, sumBy } from "es-toolkit";
import { repeatsPhrase, stutters } from "../../english/grammar.ts";
import type { Lexicon, Mention } from "../../english/lexicon.ts";
import { namesSeveral } from "../../english/plurals.ts";
import { namesChild, wordsOf } from "../../english/words.ts";
import { SURE, type Presence } from "../regions/calibration.ts";
import type { Pointer } from "./pointer.ts";

const PENALTIES = {
  /** Naming a thing that is less than sure; it grows as the chance falls. */
  absent: 9,
  /** A word that nothing can check. */
  unknown: 6,
  /** Closing a piece without naming its region. */
  unmentioned: 3,
  /** Ending the sentence before a region is reached. */
  unreached: 4,
  repeat: 4,
  /** Each thing beyond the level. */
  surplus: 6,
  /** Saying one for several, or the reverse, for each unit of log odds against it. */
  number: 3,
};
/** A caption is never spoken if it names a thing that is more likely absent than there. */
const LEAST_CHANCE = 0.5;

export interface PenaltyOptions {
  /** Whether the training captions use a word. The lexicon has every noun among those. */
  isCommon(word: string): boolean;
  mostThings?: number;
}

export class BeamPenalty {
  constructor(
    private readonly lexicon: Lexicon,
    private readonly presence: Presence,
    private readonly options: PenaltyOptions,
  ) {}

  /** `pieces` holds the words for each pointer so far. The last piece is still open, unless the caption is finished. */
  of(pieces: string[], plan: Pointer[], finished: boolean): number {
    const text = pieces.join("");
    const mentions = this.lexicon.mentions(text);
    const labels = mentions.map(({ label }) => label);
    const repeats = labels.filter((label, index) => {
      const allowed = label === "person" ? 2 : 1;
      return labels.slice(0, index).filter((earlier) => earlier === label).length >= allowed;
    });
    const missed = plan
      .slice(0, pieces.length - Number(!finished))
      .filter((pointer) => pointer.label && !this.names(text, pointer));
    const unreached = finished ? plan.slice(pieces.length).filter((pointer) => !this.names(text, pointer)) : [];
    const miscount = ({ label, region }: Pointer): number => {
      const found = label && region?.several ? this.lexicon.find(text, label) : undefined;
      const noun = mentions.find(({ end }) => found && end >= found.end);
      return noun ? Math.max(0, (namesSeveral(text, mentions, noun.label) ? -1 : 1) * region!.several!) : 0;
    };
    const own = withoutPlanned(text, plan, finished);
    const things = plan.filter(({ label }) => label).length + this.otherThings(own, plan).length;
    return (
      sumBy(this.chancesIn(own), (chance) => PENALTIES.absent * Math.max(0, Math.log(SURE / Math.max(chance, 1e-4)))) +
      PENALTIES.unknown * this.unknownWords(finished ? own : own.replace(/\p{L}+$/u, "")).length +
      PENALTIES.unmentioned * missed.length +
      PENALTIES.unreached * unreached.length +
      PENALTIES.number * sumBy(plan, miscount) +
      PENALTIES.surplus * Math.max(0, things - (this.options.mostThings ?? Infinity)) +
      PENALTIES.repeat * (repeats.length + sumBy(pieces, (piece) => Number(stutters(piece))))
    );
  }

  /** Whether finished words are fit to be spoken. The penalty only makes it likely that the best beam's are. */
  allows(pieces: string[], plan: Pointer[]): boolean {
    const own = withoutPlanned(pieces.join(""), plan, true);
    return (
      !pieces.some(stutters) &&
      !repeatsPhrase(pieces.join("")) &&
      !this.unknownWords(own).length &&
      this.chancesIn(own).every((chance) => chance >= LEAST_CHANCE)
    );
  }

  names(text: string, { label }: Pointer): boolean {
    return Boolean(label && this.lexicon.find(text, label));
  }

  /** For each noun, the chance of its label or of its own more exact sense, whichever is less. */
  private chancesIn(text: string): number[] {
    return this.lexicon.nounsIn(text).map(({ label, start, end }) => {
      const noun = text.slice(start, end);
      const exact = label === "person" ? (namesChild(noun) ? "child" : label) : (this.lexicon.exactName(noun) ?? label);
      return Math.min(...[label, exact].map((word) => this.presence.get(word) ?? 1));
    });
  }

  private otherThings(text: string, plan: Pointer[]): Mention[] {
    return this.lexicon.mentions(text).filter((noun) => !plan.some(({ label }) => label === noun.label));
  }

  private unknownWords(text: string): string[] {
    // A name was read or guessed, at a resolution too coarse for either.
    const names = wordsOf(text.match(/(?<=\S )\p{Lu}\p{L}+/gu)?.join(" ") ?? "");
    return wordsOf(text).filter(
      (word) => (!this.options.isCommon(word) || names.includes(word)) && !this.lexicon.nounsIn(word).length,
    );
  }
}

/**
 * The decoder's own words. The plan's are sure already, and their parts mislead: a guinea pig is no pig. So they
 * are left out, and so is the start of one that an open caption ends on.
 */
function withoutPlanned(text: string, plan: Pointer[], finished: boolean): string {
  const labels = compact(plan.map(({ label }) => label)).sort((a, b) => b.length - a.length);
  return labels.reduce((rest, label) => {
    const blanked = rest.replace(new RegExp(`(?<!\\p{L})${escapeRegExp(label)}(?:e?s)?(?!\\p{L})`, "giu"), ";");
    const starts = finished ? [] : [...blanked.matchAll(/(?<= )\p{L}/gu)].map(({ index }) => index);
    return blanked.slice(
      0,
      starts.find((start) => label.toLowerCase().startsWith(blanked.slice(start).toLowerCase())),
    );
  }, text);
}
