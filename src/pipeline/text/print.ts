/** Reads a page's likely lines with OCR, and keeps those that prove to be text. */
import { maxBy, sortBy, sumBy, uniq } from "es-toolkit";
import { area, enclose, overlap, type Box } from "../../image/geometry.ts";
import { isLatin, type Language } from "../../shared/languages.ts";
import { ofTwoCuts, ofTwoLanguages } from "./combine.ts";
import { covers, type Candidate } from "./find-lines.ts";
import { heightOf, shared, widthOf } from "./grey.ts";
import type { Page } from "./page.ts";
import { withSpellingChecked } from "./spelling.ts";
import {
  hasForeignLetters,
  isQuoted,
  isSure,
  lettersOf,
  meanConfidence,
  sizeOf,
  tidied,
  wordsIn,
  type Line,
  type Word,
} from "./word.ts";

/** Photos hold any number of things in rows. These many may fail before we stop looking. */
const FAILURES = { long: 30, short: 60 };
const MAX_LINES = 400;
const TRIES_FOR_A_PLACE = 3;
/** Under this many letters, a line could as well be an icon or an eye. */
const SHORT = { letters: 3, plainness: 0.85, contrast: 45, sameHeight: 1.35 };

export async function readPrint(page: Page, languages: Language[], signal?: AbortSignal): Promise<Line[]> {
  const dictionary = await page.dictionary(languages);
  const sources = new Map<Line, Candidate>();
  const read = async (candidate: Candidate): Promise<Line> => {
    const line = await readLine(page, candidate, languages, signal);
    sources.set(line, candidate);
    return line;
  };
  const tried: Line[] = [];
  const failures = { long: 0, short: 0 };
  for (const candidate of page.candidates) {
    const length = candidate.letters < SHORT.letters ? "short" : "long";
    const rivals = tried.filter(
      ({ box, height }) => covers(box, candidate.box) && (height < 2.5 * candidate.height || length === "short"),
    );
    if (rivals.some((rival) => settles(rival, candidate)) || rivals.length >= TRIES_FOR_A_PLACE) continue;
    if (length === "short" && (failures.short >= FAILURES.short || !standsClear(page, candidate))) continue;
    if (
      failures.long >= FAILURES.long &&
      length === "long" &&
      (failures.long >= 3 * FAILURES.long || !page.isEvident(candidate))
    )
      continue;
    const line = await read(candidate);
    if (!worth(line)) failures[length]++;
    if ((worth(line) || length === "long") && tried.push(line) >= MAX_LINES) break;
  }
  // A line that fades, or crosses into another background, is found in pieces.
  for (const pieces of brokenLines(bestForEachPlace(tried))) {
    const box = enclose(pieces.map(({ box }) => box));
    const longest = sources.get(maxBy(pieces, worth)!)!;
    const height = Math.max(longest.height, heightOf(box) - Math.abs(longest.slope) * widthOf(box));
    tried.push(await read({ ...longest, box, height, letters: sumBy(pieces, (piece) => sources.get(piece)!.letters) }));
  }
  return withoutStrays(withSpellingChecked(withoutRepeats(bestForEachPlace(tried)), dictionary));
}

const worth = ({ words }: Line): number =>
  sumBy(words.filter(isQuoted), (word) => sizeOf([word]) * word.confidence ** 2);

/** Whether a line is read so well that this candidate could add nothing. */
const settles = (line: Line, { box, height, letters }: Candidate): boolean =>
  worth(line) > 0 &&
  (line.words.every(isSure) || letters < SHORT.letters) &&
  box[0] > line.box[0] - height &&
  box[2] < line.box[2] + height;

const standsClear = (page: Page, candidate: Candidate): boolean =>
  candidate.contrast >= SHORT.contrast && page.cutOf(candidate).plainness >= SHORT.plainness;

async function readLine(page: Page, candidate: Candidate, languages: Language[], signal?: AbortSignal): Promise<Line> {
  const { box, height, slope } = candidate;
  const evident = page.isEvident(candidate);
  const readings: { language: Language; words: Word[] }[] = [];
  for (const language of languages) {
    const words = await page.read(candidate, language, 0, signal);
    readings.push({ language, words });
    // English is sure of words that have lost their accents.
    const rest = languages.slice(readings.length);
    if (words.length && words.every(isSure) && !(language === "en" && rest.some(isLatin))) break;
  }
  const best = maxBy(
    readings,
    ({ words }) => meanConfidence(words) + (hasForeignLetters(words.filter(isSure)) ? 0.03 : 0),
  )!;
  let { words } = best;
  if ((evident || meanConfidence(words) > 0.35) && (!words.every(isSure) || sizeOf(words) <= SHORT.letters)) {
    words = ofTwoCuts(words, await page.read(candidate, best.language, 1, signal));
  }
  for (const other of readings.filter((reading) => reading !== best)) {
    // Between Latin languages, a word that its own cannot read is no safer in one that lacks its accents.
    if (!(isLatin(other.language) && isLatin(best.language))) words = ofTwoLanguages(words, other.words);
  }
  return { words, box, height, slope, language: best.language, evident };
}

const inkOf = ({ words }: Line): Box => enclose(words.map(({ box }) => box));

/** A row of accents, taken for a line, is cut out with the letters beneath it. */
const isRival = (a: Line, b: Line): boolean =>
  covers(a.box, b.box) || overlap(inkOf(a), inkOf(b)) > 0.7 * Math.min(area(inkOf(a)), area(inkOf(b)));

function bestForEachPlace(lines: Line[]): Line[] {
  const kept: Line[] = [];
  for (const line of sortBy(lines, [(line) => -worth(line) - (line.evident ? 2 : 0)])) {
    const readable = line.evident || worth(line) >= 0.5 * sizeOf(line.words) || worth(line) >= 4;
    if (readable && line.words.length && !kept.some((other) => isRival(other, line))) kept.push(line);
  }
  return kept;
}

const inOneRow = (a: Line, b: Line): boolean =>
  shared(a.box, b.box, 1) > 0.6 * Math.min(a.height, b.height) &&
  Math.max(a.height / b.height, b.height / a.height) < 1.7;

function brokenLines(lines: Line[]): Line[][] {
  const rows: Line[][] = [];
  for (const line of sortBy(lines, [({ box }) => box[0]])) {
    const row = rows.find(
      (pieces) => inOneRow(pieces.at(-1)!, line) && -shared(pieces.at(-1)!.box, line.box, 0) < 0.6 * line.height,
    );
    if (row) row.push(line);
    else rows.push([line]);
  }
  return rows.filter((pieces) => pieces.length > 1);
}

/** Where two lines still overlap, the better keeps the words that they share. */
function withoutRepeats(lines: Line[]): Line[] {
  return lines.flatMap((line, index) => {
    const better = wordsIn(lines.slice(0, index).filter((other) => inOneRow(line, other))).filter(isQuoted);
    const words = line.words.filter(({ box }) => !better.some((word) => covers(word.box, box)));
    return words.length ? { ...line, words } : [];
  });
}

/** A very short line counts only among others of its size, as on an axis or in a table. */
function withoutStrays(lines: Line[]): Line[] {
  const lengthOf = ({ words }: Line): number => sizeOf(words.filter(isQuoted));
  return lines.filter((line) => {
    if (line.evident || lengthOf(line) > SHORT.letters) return true;
    if (!lengthOf(line) || !tidied(line.words).every(isSure))
      return lengthOf(line) === 0 && sizeOf(line.words) > SHORT.letters;
    const alike = lines.filter(
      ({ height, words }) =>
        words.every(isSure) && Math.max(height / line.height, line.height / height) < SHORT.sameHeight,
    );
    const text = lettersOf(line.words.map(({ text }) => text).join(""));
    if (lengthOf(line) === SHORT.letters) return true;
    if (text.length > 1) return alike.length > 1;
    const isFigure = /\d/.test(text);
    const kin = wordsIn(alike.filter((other) => isFigure || lengthOf(other) === 1)).filter(
      (word) => /\d/.test(word.text) === isFigure,
    );
    return uniq(kin.map(({ text }) => lettersOf(text))).length >= (isFigure ? 3 : 4);
  });
}
