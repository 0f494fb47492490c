/** Words while they are being read. Their boxes are in pixels of the page. */
import { dropRightWhile, dropWhile, sumBy } from "es-toolkit";
import { shared, type Box } from "../../image/geometry.ts";
import { GAP } from "../../shared/description.ts";
import type { Language } from "../../shared/languages.ts";

export interface Word {
  text: string;
  box: Box;
  confidence: number;
  /** Whether it follows the word before with no space, as in Japanese. */
  glued?: boolean;
  /** Whether a dictionary has it. */
  known?: boolean;
}

export interface Line {
  /** In the order in which they are read. */
  words: Word[];
  box: Box;
  /** Across the line, which may slant. */
  height: number;
  slope: number;
  language: Language;
  /** Whether its shape alone shows that it is text. */
  evident: boolean;
}

/** A word under `quoted` becomes a gap. One over `sure` needs no second look. `agreed` is for what both readers read alike. */
export const CONFIDENCE = { quoted: 0.75, sure: 0.88, agreed: 0.99 };

export const isQuoted = ({ confidence }: Word): boolean => confidence >= CONFIDENCE.quoted;
export const isSure = ({ confidence }: Word): boolean => confidence >= CONFIDENCE.sure;

/** What is left to compare when case and punctuation do not count. */
export const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, "");

/** In letters. A Chinese, Japanese or Korean character says as much as two or three. */
export const sizeOf = (words: { text: string }[]): number =>
  sumBy(
    words,
    ({ text }) =>
      lettersOf(text).length + 1.5 * (text.match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}]/gu)?.length ?? 0),
  );

/** Any that English lacks. */
export const hasForeignLetters = (words: { text: string }[]): boolean =>
  words.some(({ text }) => /(?![a-z])\p{L}/iu.test(text));

export const meanConfidence = (words: Word[]): number =>
  sumBy(words, ({ text, confidence }) => text.length * confidence) / (sumBy(words, ({ text }) => text.length) || 1);

export const wordsIn = (lines: Line[]): Word[] => lines.flatMap(({ words }) => words);

export const inOneRow = (a: Line, b: Line): boolean =>
  shared(a.box, b.box, 1) > 0.6 * Math.min(a.height, b.height) &&
  Math.max(a.height / b.height, b.height / a.height) < 1.7;

/** Without what icons and specks at the ends of a line were read as. */
export function tidied(words: Word[]): Word[] {
  const isSpeck = (word: Word): boolean => (sizeOf([word]) < 2 && !isQuoted(word)) || /^[|_~©®@«»=•]+$/.test(word.text);
  return dropRightWhile(dropWhile(words, isSpeck), isSpeck);
}

/** One gap stands for each run of words that could not be read. */
export function textOf(words: Word[]): string {
  const parts = words.map((word, index) => {
    if (isQuoted(word)) return word.glued ? word.text : ` ${word.text}`;
    return index && !isQuoted(words[index - 1]) ? "" : ` ${GAP}`;
  });
  return parts.join("").trim();
}

/** How many small marks these words have above their letters. */
export function dotsIn(words: Word[]): number {
  const text = words.map(({ text }) => text.normalize("NFD")).join("");
  return (text.match(/[ij\p{M}]/gu)?.length ?? 0) + (text.match(/\u0308/g)?.length ?? 0);
}
