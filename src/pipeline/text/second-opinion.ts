/** Checks the captioner's reading against OCR's. Its words mend a line that they resemble, and stand alone only if it is very sure of them. */
import { maxBy, meanBy } from "es-toolkit";
import { enclose, type Box } from "../../image/geometry.ts";
import { align, type Pair } from "./align.ts";
import type { TextChance } from "./reading.ts";
import type { Said } from "./transcript.ts";
import { CONFIDENCE, isQuoted, isSure, lettersOf, meanConfidence, sizeOf, type Line, type Word } from "./word.ts";

/** Words that only the captioner saw, and the line that it read just before them. */
export interface Unplaced {
  text: string;
  after?: Line;
}

export interface Opinion {
  mended: Map<Line, Word[]>;
  unplaced: Unplaced[];
  /** Whether the captioner saw a script that it cannot read. */
  foreign?: boolean;
}

const SAME_LINE = 0.4;
/** What the captioner's probability and its likeness to OCR's letters must add up to. */
const SUPPORT = 1.1;
/** For words that nothing bears out: a run of them as a whole, and each one. The model reads something into any picture.
 * Its first word is also a choice of where to start. */
const ALONE = { run: { likely: 0.55, possible: 0.75, none: 1 }, word: 0.35, firstWord: 0.2 };
const SURE_OF_SPACES = 0.8;
const SURE_OF_NAME = 0.8;
/** OCR is never quite sure, and is wrong far more often than its doubt says. */
const OCR_DOUBT = { known: 2.5, unknown: 6 };

export function weigh(lines: Line[], said: Said[], chance: TextChance = "likely"): Opinion {
  const owners = new Map<Said, Line>();
  const mended = new Map<Line, Word[]>();
  const matchOf = (line: Line): { line: Line; pairs: Pair<Word, Said>[]; likeness: number } => ({
    line,
    ...align(
      line.words,
      said.filter((word) => !owners.has(word)),
    ),
  });
  // The longest and closest matches choose first, so that a short line cannot take their words.
  const waiting = new Set(lines.map(matchOf));
  while (waiting.size) {
    const first = maxBy([...waiting], ({ line, likeness }) => likeness ** 2 * sizeOf(line.words))!;
    waiting.delete(first);
    const { line, pairs, likeness } = matchOf(first.line);
    if (likeness < SAME_LINE) continue;
    for (const word of pairs.flatMap(({ said }) => said)) owners.set(word, line);
    mended.set(
      line,
      pairs.flatMap((pair, index) => settled(pair, boxOf(pairs, index), line.evident)),
    );
  }
  return { mended, unplaced: unplacedIn(said, owners, lines, chance) };
}

function boxOf(pairs: Pair<Word, Said>[], index: number): Box {
  const { seen } = pairs[index];
  const near = seen.length ? seen : pairs.slice(Math.max(0, index - 1), index + 2).flatMap((pair) => pair.seen);
  return enclose((near.length ? near : pairs.flatMap((pair) => pair.seen)).map(({ box }) => box));
}

function settled({ seen, said, likeness }: Pair<Word, Said>, box: Box, evident: boolean): Word[] {
  if (!said.length) return seen;
  const probability = Math.min(...said.map(({ probability }) => probability));
  const theirs = (confidence: number): Word[] =>
    said.map(({ text }) => ({ text: inCaseOf(seen, text), box, confidence }));
  // It smooths sentences with little words of its own.
  if (!seen.length) return probability >= 0.8 && sizeOf(said) ? theirs(CONFIDENCE.quoted) : [];
  const [ours, its] = [seen, said].map((words) => lettersOf(words.map(({ text }) => text).join("")));
  if (ours === its) {
    // OCR has the better eye for case and signs, and the captioner for spaces and apostrophes.
    const respaced = seen.length !== said.length && (probability > SURE_OF_SPACES || !seen.every(isSure));
    const contracted = said.some(({ text }) => /\w'\w/.test(text)) && !seen.some(({ text }) => /['’]/.test(text));
    if (its && (respaced || contracted || !seen.every(isQuoted))) return theirs(CONFIDENCE.agreed);
    return seen.map((word) => ({ ...word, confidence: Math.max(word.confidence, CONFIDENCE.agreed) }));
  }
  // Glare or a change of colour leaves OCR a part of a word.
  const isPart = ours.length > 1 && isAmong(ours, its) && its.length > ours.length + Number(!said[0].known);
  if (
    isPart &&
    probability >= ALONE.word &&
    !/\d/.test(its) &&
    !(evident && seen.every((word) => word.known && isSure(word)))
  )
    return theirs(CONFIDENCE.sure);
  // Context makes a word likely, but says nothing for a figure or a name.
  const plausible =
    said.every(({ text, known }) => known && !/\d/.test(text)) ||
    (probability >= SURE_OF_NAME && !seen.every(isQuoted));
  const supported = plausible && probability + likeness >= SUPPORT;
  const doubt = seen.every(({ known }) => known) && likeness < 1 ? OCR_DOUBT.known : OCR_DOUBT.unknown;
  return supported && 1 - probability < doubt * (1 - meanConfidence(seen)) ? theirs(CONFIDENCE.sure) : seen;
}

/** Whether all these letters are in the word, in order. */
function isAmong(letters: string, word: string): boolean {
  const left = [...letters];
  for (const letter of word) if (letter === left[0]) left.shift();
  return !left.length;
}

/** It writes capitals as it pleases, and puts commas between lines. */
function inCaseOf(seen: Word[], text: string): string {
  const printed = seen.map(({ text }) => text).join("");
  const bare = /[,.]$/.test(printed) ? text : text.replace(/,$/, "");
  return /\p{Lu}{2}/u.test(printed) && !/\p{Ll}/u.test(printed) ? bare.toUpperCase() : bare;
}

function unplacedIn(said: Said[], owners: Map<Said, Line>, lines: Line[], chance: TextChance): Unplaced[] {
  const runs: { words: Said[]; after?: Line }[] = [];
  let after: Line | undefined;
  said.forEach((word, index) => {
    if (owners.has(word)) return void (after = owners.get(word));
    if (!index || owners.has(said[index - 1]) || /[,.!?]$/.test(said[index - 1].text)) runs.push({ words: [], after });
    runs.at(-1)!.words.push(word);
  });
  const known = [...lines.map(({ words }) => words.filter(isQuoted)), [...owners.keys()]]
    .flat()
    .map(({ text }) => lettersOf(text));
  const unplaced: Unplaced[] = [];
  for (const { words, after } of runs) {
    const lettered = words.filter(({ text }) => lettersOf(text));
    if (!lettered.length) continue;
    const certainty = Math.exp(meanBy(lettered, ({ probability }) => Math.log(probability)));
    const repeats = lettered.every(({ text }) => known.includes(lettersOf(text)));
    if (
      repeats ||
      certainty < ALONE.run[chance] ||
      lettered.some((word) => word.probability < (word === said[0] ? ALONE.firstWord : ALONE.word))
    ) {
      // Once it has begun to guess, it goes on fluently from its own words.
      if (said.slice(said.indexOf(words[0])).some((word) => owners.has(word))) continue;
      break;
    }
    known.push(...lettered.map(({ text }) => lettersOf(text)));
    const text = words.map(({ text }) => text).join(" ");
    if (unplaced.length && unplaced.at(-1)!.after === after) unplaced.at(-1)!.text += ` ${text}`;
    else unplaced.push({ text, after });
  }
  return unplaced.map(({ text, after }) => ({ text: text.replace(/,$/, ""), after }));
}
