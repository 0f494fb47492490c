/** Which languages a page is read in: those asked for, tried on a few lines, and one more if its Latin letters call for it. */
import { difference, maxBy, sortBy, sumBy, union } from "es-toolkit";
import { isLatin, LANGUAGES, type Language } from "../../shared/languages.ts";
import type { Candidate } from "./find-lines.ts";
import type { Page } from "./page.ts";
import { isKnown } from "./spelling.ts";
import { dotsIn, hasForeignLetters, isSure, meanConfidence, sizeOf, type Word } from "./word.ts";

const SAMPLE_LINES = 5;
const MAX_LANGUAGES = 4;
/** What it adds to a language's confidence that its dictionary has all the words. */
const KNOWN_WEIGHT = 0.3;
/** Signs that Latin text is in another language. Another script, read as Latin, stays under `confidence`. */
const SIGNS = { confidence: 0.55, lettersToADot: 40, knownWithDots: 0.9, known: 0.6, letters: 12 };
/** A language that nobody asked for must read well, and lead: by little if it finds accents, and else by much. */
const UNASKED = { finalists: 3, merit: 1, accentedLead: 0.02, lead: 0.12 };

export interface Choice {
  /** The best first. */
  languages: Language[];
  /** How many letters of the sample the best is sure of, and of how many. */
  sure: number;
  letters: number;
}

interface Trial {
  language: Language;
  lines: Word[][];
  /** The share of its letters that are in words of that language. */
  known: number;
  merit: number;
}

export async function chooseLanguages(page: Page, asked: Language[], signal?: AbortSignal): Promise<Choice> {
  const sample = page.sample(SAMPLE_LINES);
  const tryOut = async (languages: Language[], candidates: Candidate[]): Promise<Trial[]> => {
    const trials: Trial[] = [];
    for (const language of languages) trials.push(await trialOf(page, language, candidates, signal));
    return sortBy(trials, [({ merit }) => -merit]);
  };
  if (!sample.length) return { languages: union(asked.slice(0, MAX_LANGUAGES - 1), ["en"]), sure: 0, letters: 0 };
  const trials = await tryOut(asked, sample);
  const [best] = trials;
  const telling = foreignLine(page, sample, best);
  if (telling) {
    const heat = await tryOut(difference(LANGUAGES.filter(isLatin), asked), [telling]);
    const [rival] = await tryOut(
      heat.slice(0, UNASKED.finalists).map(({ language }) => language),
      sample,
    );
    const lead = rival && hasForeignLetters(rival.lines.flat().filter(isSure)) ? UNASKED.accentedLead : UNASKED.lead;
    if (rival?.merit >= Math.max(UNASKED.merit, best.merit + lead)) trials.unshift(rival);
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

async function trialOf(page: Page, language: Language, sample: Candidate[], signal?: AbortSignal): Promise<Trial> {
  const lines: Word[][] = [];
  for (const line of sample) lines.push(await page.read(line, language, 0, signal));
  const [words, dictionary] = [lines.flat(), await page.dictionary([language])];
  const known = sizeOf(words.filter(({ text }) => isKnown(text, dictionary))) / (sizeOf(words) || 1);
  return { language, lines, known, merit: meanConfidence(words) * (1 + KNOWN_WEIGHT * known) };
}

/** English reads "später" as "spater" and is sure of it. But it has no such word, and the dots that it left over can be counted. */
function foreignLine(page: Page, sample: Candidate[], { language, lines, known }: Trial): Candidate | undefined {
  const words = lines.flat();
  if (!isLatin(language) || meanConfidence(words) < SIGNS.confidence) return undefined;
  const leftOver = sample.map((line, index) => Math.max(0, page.cutOf(line).dots - dotsIn(lines[index])));
  // Beside words that it knows, they are specks of a photo.
  if (known < SIGNS.knownWithDots && sumBy(leftOver, Number) > sizeOf(words) / SIGNS.lettersToADot)
    return maxBy(sample, (_, index) => leftOver[index]);
  return known < SIGNS.known && sizeOf(words) >= SIGNS.letters ? sample[0] : undefined;
}
