/** How the measures compare texts, word by word. */
import { intersection, sumBy, uniq } from "es-toolkit";
import { tally } from "../data/tally.ts";

const GENDERED: Record<string, string[]> = {
  person: ["man", "woman", "guy", "lady"],
  people: ["men", "women"],
  child: ["boy", "girl"],
  children: ["boys", "girls"],
  their: ["his", "her"],
  they: ["he", "she"],
};
const NEUTRAL = new Map(Object.entries(GENDERED).flatMap(([neutral, words]) => words.map((word) => [word, neutral])));

/** ASCII only, as in the usual scorers of captions. */
export const plainWords = (text: string): string[] => text.toLowerCase().match(/[a-z0-9]+/g) ?? [];

/** Whether a description guesses at gender must not move its score. */
export const neutralWords = (text: string): string[] => plainWords(text).map((word) => NEUTRAL.get(word) ?? word);

const stemsOf = (text: string): string[] =>
  neutralWords(text).map((word) => word.replace(/(?<=...)(e?s|ed?|ing)$/, ""));

export const says = (text: string, phrase: string): boolean =>
  ` ${stemsOf(text).join(" ")} `.includes(` ${stemsOf(phrase).join(" ")} `);

export function wordF1(text: string, truth: string): number {
  const [said, wanted] = [plainWords(text), plainWords(truth)];
  const counts = tally(wanted);
  const shared = sumBy([...tally(said)], ([word, count]) => Math.min(count, counts.get(word) ?? 0));
  return (2 * shared) / (said.length + wanted.length || 1);
}

/** The words of a quotation that its transcript lacks. Transcribers and readers may differ about a space or an apostrophe. */
export function unfoundWords(text: string, truth: string): { quoted: number; unfound: string[] } {
  const wordsOf = (words: string): string[] =>
    words
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const [said, wanted] = [wordsOf(text), wordsOf(truth)];
  const joined = (words: string[], start: number): string[] =>
    [2, 3].map((count) => words.slice(start, start + count).join(""));
  const there = new Set([...wanted, ...wanted.flatMap((_, index) => joined(wanted, index))]);
  const isThere = (word: string, index: number): boolean =>
    there.has(word) ||
    joined(said, index).some((longer) => wanted.includes(longer)) ||
    (index > 0 && joined(said, index - 1).some((longer) => wanted.includes(longer)));
  return { quoted: said.length, unfound: said.filter((word, index) => !isThere(word, index)) };
}

const STOP_WORDS = new Set(
  stemsOf(`a an and are as at be but by for from has have i image in into is it its me my of on or our out over photo
    picture s show showing shows some that the their there they this to up very was we were which while who with you your`),
);

const shareFound = (wanted: string[], found: string[]): number =>
  intersection(uniq(wanted), found).length / (uniq(wanted).length || 1);

/** The share of an author's content words that a description has too. */
export const recall = (text: string, altText: string): number =>
  shareFound(
    stemsOf(altText).filter((stem) => !STOP_WORDS.has(stem)),
    stemsOf(text),
  );

/** The share of a headline's words that were read, in any script and with their accents. */
export function headlineRecall(text: string, headline: string): number {
  // The trip through capitals makes "ß" and "ss" alike.
  const spelt = (words: string): string[] =>
    words
      .toUpperCase()
      .toLowerCase()
      .match(/[^\s.,:;!?]+/g) ?? [];
  return shareFound(spelt(headline), spelt(text));
}
