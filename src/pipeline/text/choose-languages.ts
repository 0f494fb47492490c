/** Which languages a page is read in: those asked for, tried on a few lines, and one more if its accents call for it. */
import { compact, difference, maxBy, sortBy, sumBy, union } from "es-toolkit";
import { francAll } from "franc";
import { isLatin, languageOf, LANGUAGES, OCR_MODELS, type Language } from "../../shared/languages.ts";
import type { Candidate } from "./find-lines.ts";
import type { Page } from "./page.ts";
import { hasForeignLetters, isSure, meanConfidence, sizeOf, type Word } from "./word.ts";

const SAMPLE_LINES = 5;
const MAX_LANGUAGES = 4;
/** Under this many letters, one language looks much like another. */
const MIN_LETTERS = 20;
/** Confidences this close tell nothing apart. */
const TIE = 0.015;
/** A language that nobody asked for must read this well. Another script, read as Latin, does not reach `latin`. */
const UNASKED = { confidence: 0.8, latin: 0.45, finalists: 3 };

export interface Choice {
  /** The best first. */
  languages: Language[];
  /** How many letters of the sample the best is sure of, and of how many. */
  sure: number;
  letters: number;
}

type Trial = { language: Language; lines: Word[][]; confidence: number };

export async function chooseLanguages(page: Page, asked: Language[], signal?: AbortSignal): Promise<Choice> {
  const sample = page.sample(SAMPLE_LINES);
  const tryOut = async (languages: Language[], candidates: Candidate[]): Promise<Trial[]> => {
    const trials: Trial[] = [];
    for (const language of languages) {
      const lines: Word[][] = [];
      for (const line of candidates) lines.push(await page.read(line, language, 0, signal));
      trials.push({ language, lines, confidence: meanConfidence(lines.flat()) });
    }
    return sortBy(trials, [({ confidence }) => -confidence]);
  };
  const trials = await tryOut(asked, sample);

  // English reads "später" as "spater" and is sure of it, but the dots that it left over can be counted.
  const [best] = trials;
  const missed = sample.map((line, index) => page.cutOf(line).dots - dotsIn(best.lines[index]));
  if (
    isLatin(best.language) &&
    best.confidence > UNASKED.latin &&
    sumBy(missed, (count) => Math.max(0, count)) > sizeOf(best.lines.flat()) / 40
  ) {
    const heat = await tryOut(difference(LANGUAGES.filter(isLatin), asked), [
      maxBy(sample, (_, index) => missed[index])!,
    ]);
    const finals = await tryOut(
      heat.slice(0, UNASKED.finalists).map(({ language }) => language),
      sample,
    );
    const level = finals.filter(
      ({ confidence, lines }) =>
        confidence >= Math.max(finals[0].confidence - TIE, best.confidence + TIE, UNASKED.confidence) &&
        hasForeignLetters(lines.flat().filter(isSure)),
    );
    const [named] = level.length
      ? likeliest(
          level[0].lines.flat(),
          level.map(({ language }) => language),
        )
      : [];
    if (level.length) trials.unshift(level.find(({ language }) => language === named) ?? level[0]);
  }
  return {
    languages: union(
      trials.slice(0, MAX_LANGUAGES - 1).map(({ language }) => language),
      ["en"],
    ),
    sure: sizeOf(trials[0].lines.flat().filter(isSure)),
    letters: sumBy(sample, ({ letters }) => letters),
  };
}

/** How many small marks these words have above their letters. */
function dotsIn(words: Word[]): number {
  const text = words.map(({ text }) => text.normalize("NFD")).join("");
  return (text.match(/[ij\p{M}]/gu)?.length ?? 0) + (text.match(/\u0308/g)?.length ?? 0);
}

/** Of `languages`, by the runs of letters in these words. Nothing where they are too few. */
export function likeliest(words: { text: string }[], languages: Language[]): Language[] {
  const only = languages.map((language) => (language === "no" ? "nob" : OCR_MODELS[language]));
  const ranked = francAll(words.map(({ text }) => text).join(" "), { only, minLength: MIN_LETTERS });
  return compact(ranked.map(([code]) => code !== "und" && languageOf(code)));
}
