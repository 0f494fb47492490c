/** Reads a page's likely lines with OCR, and keeps those that prove to be text. */
import { maxBy, sortBy, sumBy } from "es-toolkit";
import { area, enclose, overlap, shared, type Box } from "../../image/geometry.ts";
import { isLatin, type Language } from "../../shared/languages.ts";
import { ofTwoCuts, ofTwoLanguages } from "./combine.ts";
import { covers, type Candidate } from "./find-lines.ts";
import { heightOf, widthOf } from "./grey.ts";
import type { Page } from "./page.ts";
import { withSmudgesMarked } from "./smudges.ts";
import { isKnown, withSpellingChecked } from "./spelling.ts";
import { withoutStrays } from "./strays.ts";
import type { Dictionary } from "./traineddata.ts";
import {
  dotsIn,
  hasForeignLetters,
  inOneRow,
  isQuoted,
  isSure,
  meanConfidence,
  sizeOf,
  wordsIn,
  type Line,
  type Word,
} from "./word.ts";

/** Photos hold any number of things in rows. These many may fail before we stop looking. */
const FAILURES = { long: 30, short: 60 };
/** After so many, a line on a background less plain than this is texture. On 100 pictures, none was text. */
const TEXTURE = { failures: 6, plainness: 0.7 };
/** A first reading with less confidence than this is not worth another. */
const PROMISING = 0.35;
/** What it is worth that a reading has accents, where the ink has marks for them. */
const ACCENT_LEAD = 0.08;
const MAX_LINES = 400;
const TRIES_FOR_A_PLACE = 3;
/** Under this many letters, a line could as well be an icon or an eye. */
const SHORT = { letters: 3, plainness: 0.85, contrast: 30 };

export async function readPrint(
  page: Page,
  languages: Language[],
  signal?: AbortSignal,
  candidates = page.candidates,
): Promise<Line[]> {
  const dictionary = await page.dictionary(languages);
  const sources = new Map<Line, Candidate>();
  const read = async (candidate: Candidate): Promise<Line> => {
    const line = await readLine(page, candidate, languages, dictionary, signal);
    sources.set(line, candidate);
    return line;
  };
  const tried: Line[] = [];
  const failures = { long: 0, short: 0 };
  for (const candidate of candidates) {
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
    if (failures.long >= TEXTURE.failures && page.cutOf(candidate).plainness < TEXTURE.plainness) {
      failures.long++;
      continue;
    }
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
  const lines = withSpellingChecked(withoutRepeats(bestForEachPlace(tried)));
  return withSmudgesMarked(page.grey, withoutStrays(lines));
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

async function readLine(
  page: Page,
  candidate: Candidate,
  languages: Language[],
  dictionary: Dictionary,
  signal?: AbortSignal,
): Promise<Line> {
  const read = async (language: Language, cut: 0 | 1): Promise<Word[]> =>
    (await page.read(candidate, language, cut, signal)).map((word) => ({
      ...word,
      known: isKnown(word.text, dictionary),
    }));
  const { box, height, slope } = candidate;
  const evident = page.isEvident(candidate);
  const readings: { language: Language; words: Word[] }[] = [];
  for (const language of languages) {
    const words = await read(language, 0);
    readings.push({ language, words });
    // English is sure of words that have lost their accents.
    const rest = languages.slice(readings.length);
    const mayLackAccents =
      rest.some(isLatin) && (language === "en" || !words.every(({ known }) => known)) && page.cutOf(candidate).dots > 0;
    if (words.length && words.every(isSure) && !mayLackAccents) break;
    if (!evident && meanConfidence(words) < PROMISING && rest.every(isLatin) && isLatin(language)) break;
  }
  const best = maxBy(
    readings,
    ({ words }) =>
      meanConfidence(words) +
      (hasForeignLetters(words.filter(isQuoted)) && dotsIn(words) <= page.cutOf(candidate).dots ? ACCENT_LEAD : 0),
  )!;
  let { words } = best;
  if (
    (evident || meanConfidence(words) > PROMISING) &&
    (!words.every((word) => isSure(word) && word.known) || sizeOf(words) <= SHORT.letters)
  ) {
    words = ofTwoCuts(words, await read(best.language, 1));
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
  covers(a.box, b.box) || overlap(inkOf(a), inkOf(b)) > 0.45 * Math.min(area(inkOf(a)), area(inkOf(b)));

function bestForEachPlace(lines: Line[]): Line[] {
  const kept: Line[] = [];
  for (const line of sortBy(lines, [(line) => -worth(line) - (line.evident ? 2 : 0)])) {
    const readable = line.evident || worth(line) >= 0.5 * sizeOf(line.words) || worth(line) >= 4;
    if (readable && line.words.length && !kept.some((other) => isRival(other, line))) kept.push(line);
  }
  return kept;
}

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
