/** Tesseract is as sure of a misread word as of a name. So what no dictionary has must be read more clearly to be quoted. */
import { capitalize } from "es-toolkit";
import type { Dictionary } from "./traineddata.ts";
import { isSure, wordsIn, type Line, type Word } from "./word.ts";

/** How many times its doubt counts. */
const UNKNOWN = { onPaper: 1.6, onPhoto: 2.5, onShakyPage: 6 };
/** Handwriting and tiny print leave at least this share of their words in doubt. */
const SHAKY = 0.13;

/** Scripts with capitals also have spaces, and words that a list can cover. */
const WORD = /[\p{Lu}\p{Ll}\d]+/gu;
/** Such as "50", "3rd" and "20kg". */
const FIGURE = /^\d+\p{Ll}{0,3}$/u;
/** By hand, "I", "IS" and "SO" look like "T", "15" and "50". */
const LOOK_ALIKE = /^([B-HJ-Z]|[015][015S])\W*$/;

/** Figures are known, and so is every word of a script that has no list. The lists are from the web, and nearly any few capitals are in them. */
export function isKnown(text: string, dictionary: Dictionary): boolean {
  const parts = text.replace(/['’]\p{L}{1,2}\b/gu, "").match(WORD) ?? [];
  return parts.every(
    (part) =>
      FIGURE.test(part) ||
      dictionary(part.toLowerCase()) ||
      (part.length > 4 && [part, capitalize(part)].some(dictionary)),
  );
}

export function withSpellingChecked(lines: Line[]): Line[] {
  const words = wordsIn(lines.filter((line) => line.words.some(isSure)));
  const shaky = words.filter((word) => !isSure(word)).length > Math.max(2, SHAKY * words.length);
  return lines.map((line) => {
    const doubted = (word: Word): Word => {
      const known =
        word.known && !(shaky && line.words.some(({ text }) => /\p{Lu}{3}/u.test(text)) && LOOK_ALIKE.test(word.text));
      const weight = known ? 1 : shaky ? UNKNOWN.onShakyPage : line.evident ? UNKNOWN.onPaper : UNKNOWN.onPhoto;
      return { ...word, known, confidence: Math.max(0, 1 - weight * (1 - word.confidence)) };
    };
    return { ...line, words: line.words.map(doubted) };
  });
}
