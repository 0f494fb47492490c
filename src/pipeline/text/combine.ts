/** Makes one reading of a line out of two, place by place. */
import { sortBy } from "es-toolkit";
import { enclose, shared } from "../../image/geometry.ts";
import { widthOf } from "./grey.ts";
import { isQuoted, isSure, lettersOf, meanConfidence, type Word } from "./word.ts";

type Choose = (first: Word[], second: Word[]) => Word[];

/** The share of the doubt that is left when two cuts of a line read alike. */
const DOUBT_LEFT = 0.6;
/** How much surer another language must be of a place than the line's own. */
const OTHER_LANGUAGE_LEAD = 0.12;

/** What it is worth that a dictionary has the words. */
const KNOWN_LEAD = 0.12;

const spelling = (words: Word[]): string => words.map(({ text }) => lettersOf(text) || text).join("");

const merit = (words: Word[]): number =>
  meanConfidence(words) + (words.length && words.every(({ known }) => known) ? KNOWN_LEAD : 0);

/** For two cuts, read in one language. */
export const ofTwoCuts = (first: Word[], second: Word[]): Word[] =>
  combined(first, second, (a, b) => {
    const [better, worse] = merit(b) > merit(a) ? [b, a] : [a, b];
    if (spelling(a) === spelling(b))
      return better.map((word) => ({ ...word, confidence: 1 - DOUBT_LEFT * (1 - word.confidence) }));
    // They cannot both be right, so the better is only as sure as it is ahead.
    const rival = Math.max(0, meanConfidence(worse) - 0.5);
    return better.map((word) => ({ ...word, confidence: word.confidence - rival * (1 - word.confidence) * 2.5 }));
  });

/** For a line with words of a second language, such as a brand's name in Hebrew. */
export const ofTwoLanguages = (own: Word[], other: Word[]): Word[] =>
  combined(own, other, (a, b) =>
    b.length &&
    b.every(isSure) &&
    !(a.length && a.every(isQuoted) && meanConfidence(b) < meanConfidence(a) + OTHER_LANGUAGE_LEAD)
      ? b
      : a,
  );

export const isRightToLeft = (words: { text: string }[]): boolean =>
  words.some(({ text }) => /[\p{sc=Hebr}\p{sc=Arab}]/u.test(text));

function combined(first: Word[], second: Word[], choose: Choose): Word[] {
  const places: Word[][] = [];
  for (const word of sortBy([...first, ...second], [({ box }) => box[0]])) {
    const box = places.length ? enclose(places.at(-1)!.map(({ box }) => box)) : undefined;
    if (box && shared(box, word.box, 0) >= 0.3 * Math.min(widthOf(box), widthOf(word.box))) places.at(-1)!.push(word);
    else places.push([word]);
  }
  const chosen = places.map((place) => {
    const [a, b] = [first, second].map((words) => words.filter((word) => place.includes(word)));
    return choose(a, b);
  });
  return isRightToLeft(chosen.flat()) ? fromTheRight(chosen) : chosen.flat();
}

/** Latin words that stand together keep their own order. */
function fromTheRight(places: Word[][]): Word[] {
  const isLatin = (words: Word[] = []): boolean =>
    !isRightToLeft(words) && words.some(({ text }) => /\p{sc=Latn}/u.test(text));
  const runs: Word[][] = [];
  for (const place of places) {
    if (isLatin(place) && isLatin(runs.at(-1))) runs.at(-1)!.push(...place);
    else runs.push([...place]);
  }
  return runs.reverse().flat();
}
