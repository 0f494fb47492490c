/** Works out which word a correction teaches, and which region it stands for. */
import { maxBy } from "es-toolkit";
import type { Lexicon, Mention } from "../../english/lexicon.ts";
import { nounSpans, openingNoun, type Span } from "../../english/noun-phrases.ts";
import type { Vocabulary } from "../../english/vocabulary.ts";
import { WORD, wordsOf } from "../../english/words.ts";
import { iou, WHOLE, type Box } from "../../image/geometry.ts";
import { pool } from "../../models/base/grid.ts";
import { unit } from "../../onnx/tensor.ts";
import type { Scene } from "../../pipeline/caption/captioner.ts";
import { isTrusted, type Region } from "../../pipeline/regions/region.ts";
import type { RankedRegion } from "../../pipeline/regions/select.ts";
import type { Feedback } from "../../shared/correction.ts";

export interface TaughtTerm {
  /** The user's word for it. Absent where a correction only rewords. */
  term?: string;
  /** Its label is the detector's, or empty where the detector saw nothing there. */
  region: Region;
}

const MARKED_IOU = 0.3;
/** Captions often leave out what their subject rests on. */
const SURFACES = ["table", "desk", "bed", "couch", "chair"];

/** The user vouches that something is there, so a faint detection will do if it stands out. */
const mayBeSubject = ({ confidence, salience }: RankedRegion): boolean => confidence >= 0.25 && salience >= 0.08;

export function findTaughtTerm(
  feedback: Feedback & { original: string },
  scene: Scene,
  lexicon: Lexicon,
  vocabulary: Vocabulary,
): TaughtTerm {
  const { caption, box, label } = feedback;
  const mentions = lexicon.mentions(caption);
  const regionOf = (noun?: Mention): Region | undefined =>
    scene.regions.find((region) => isTrusted(region) && region.label === noun?.label);
  const things = scene.regions.filter(
    (region) => mayBeSubject(region) && !lexicon.isSetting(region.label) && !lexicon.isChecked(region.label),
  );
  // The thing that the caption should have named and seemingly does not.
  const leftOut = things.slice(0, 3).filter((region) => !lexicon.findAlike(caption, region.label));
  const unnamed = leftOut.find(({ label }) => !SURFACES.includes(label)) ?? leftOut.at(0);
  const marked = box && regionAt(box, scene);
  if (marked && label) return { term: label.replace(/^(an?|the) /i, ""), region: marked };

  const fallback = marked ?? unnamed ?? things[0] ?? regionAt(WHOLE, scene);
  const term = newWords(feedback, lexicon, vocabulary);
  if (!term) {
    // An everyday noun in place of ours, as in "a fox" for "a cat".
    const opening = openingNoun(caption);
    const [known] = lexicon.mentions(caption.slice(0, opening?.end ?? 0));
    const fits = known
      ? !regionOf(known) && lexicon.categoryOf(known.label) === fallback.category
      : fallback.category === "animals";
    const renamed = opening && fits && (marked || unnamed === things[0]) && fallback.category !== "people";
    return { term: renamed ? caption.slice(opening.start, opening.end).toLowerCase() : undefined, region: fallback };
  }
  const beside = (gap: string): boolean => /^,? (named |called )?$/.test(gap);
  const before = mentions.find(({ end }) => end < term.start && beside(caption.slice(end, term.start)));
  const after = mentions.find(
    ({ start }) => caption.slice(term.end, start) === " " || caption.slice(term.end, start) === " the ",
  );
  const qualified = after && after.start === term.end + 1 ? after.end : term.end;
  return {
    term: caption.slice(term.start, qualified),
    region: marked ?? regionOf(before) ?? regionOf(after) ?? fallback,
  };
}

/** The first run of names, or else the first unknown noun. What we had said ourselves is never new. */
function newWords(
  { caption, original }: { caption: string; original: string },
  lexicon: Lexicon,
  { common, openers }: Vocabulary,
): Span | undefined {
  const [ours, nouns] = [new Set(wordsOf(original)), nounSpans(caption)];
  // In capitals or Title Case, a capital marks no name.
  const capitalised = caption.match(/(?<=\s)\p{Lu}/gu)?.length ?? 0;
  const shouting = capitalised > 2 && capitalised > caption.split(" ").length / 2;
  const words = [...caption.matchAll(WORD)].map(({ 0: word, index: start }) => {
    const lower = word.toLowerCase();
    const opens = /(^|[.!?]\s+)$/.test(caption.slice(0, start));
    const ordinary =
      opens && (ours.has(lower) || openers.has(lower) || lexicon.isExhaustive(lexicon.mentions(word)[0]?.label));
    const name = !shouting && word.length > 1 && word[0] !== lower[0] && !ordinary;
    const unknown = !ours.has(lower) && !common.has(lower) && /^\p{L}{3,}$/u.test(word);
    const isNoun = nouns.some((noun) => noun.start === start);
    return { start, end: start + word.length, name, fresh: unknown && isNoun };
  });
  const first = words.find(({ name }) => name) ?? words.find(({ fresh }) => fresh);
  if (!first) return undefined;
  let { end } = first;
  for (const word of words) if (word.start === end + 1 && word.name && first.name) end = word.end;
  return { start: first.start, end };
}

export function regionAt(box: Box, { regions, image }: Pick<Scene, "regions" | "image">): Region {
  const nearest = maxBy(regions.filter(mayBeSubject), (region) => iou(region.box, box));
  const known = nearest && box !== WHOLE && iou(nearest.box, box) >= MARKED_IOU ? nearest : undefined;
  const features = unit(pool(image, box));
  const { category = "other", label = "", heat } = known ?? {};
  return { box, features, category, label, heat, confidence: 1, interest: 1, count: 1 };
}
