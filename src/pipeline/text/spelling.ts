/** Tesseract is as sure of a misread word as of a name. So what no dictionary has must be read more clearly to be quoted. */
import type { Dictionary } from "./traineddata.ts";
import { isSure, wordsIn, type Line, type Word } from "./word.ts";

/** How many times its doubt counts. */
const UNKNOWN = { onClearPage: 1.6, onShakyPage: 4.5 };
/** Handwriting and tiny print leave at least this share of their words in doubt. */
const SHAKY = 0.13;

/** Scripts with capitals also have spaces, and words that a list can cover. */
const WORD = /[\p{Lu}\p{Ll}\d]+/gu;

/** Figures are known, and so is every word of a script that has no list. Letters in the midst of figures are not. */
export function isKnown(text: string, dictionary: Dictionary): boolean {
  const parts = text.replace(/['’]\p{L}{1,2}\b/gu, "").match(WORD) ?? [];
  return parts.every(
    (part) => /^\d+$/.test(part) || dictionary(part) || (/^\d+\p{Ll}+$/u.test(part) && part.length < 6),
  );
}

export function withSpellingChecked(lines: Line[], dictionary: Dictionary): Line[] {
  const words = wordsIn(lines.filter((line) => line.words.some(isSure)));
  const shaky = words.filter((word) => !isSure(word)).length > Math.max(2, SHAKY * words.length);
  return lines.map((line) => {
    const doubted = (word: Word): Word => {
      // By hand, "I", "IS" and "SO" look like "T", "15" and "50".
      const known =
        isKnown(word.text, dictionary) &&
        !(shaky && line.words.length > 1 && /^([B-HJ-Z]|[015]{2})\W*$/.test(word.text));
      const weight = known ? 1 : shaky || !line.evident ? UNKNOWN.onShakyPage : UNKNOWN.onClearPage;
      return { ...word, known, confidence: Math.max(0, 1 - weight * (1 - word.confidence)) };
    };
    return { ...line, words: line.words.map(doubted) };
  });
}
