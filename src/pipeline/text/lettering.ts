/** Has the captioner read what OCR cannot: handwriting, logos and signs. It reads English only. */
import { chunk, once } from "es-toolkit";
import type { Picture } from "../../image/picture.ts";
import type { Completion, Query } from "../../models/base/generate.ts";
import type { Resolution } from "../../models/base/parts.ts";
import type { Kind } from "../../shared/description.ts";
import { pageOf } from "./grey.ts";
import type { Print } from "./quote.ts";
import type { TextChance } from "./reading.ts";
import { weigh, type Opinion } from "./second-opinion.ts";
import { sheetOf } from "./sheet.ts";
import { wordsSaid, type Said } from "./transcript.ts";
import { turnedBy } from "./turn.ts";
import {
  hasForeignLetters,
  isQuoted,
  isSure,
  lettersOf,
  sizeOf,
  tidied,
  wordsIn,
  type Line,
  type Word,
} from "./word.ts";

/** Asks about the picture at either resolution, or about a sheet that we have made. */
export type Ask = (query: Query, about: Resolution | Picture, signal?: AbortSignal) => Promise<Completion>;

/** Without the forced opening the model describes instead. Left alone, it also stops after the first block of text. */
export const READ_ALL: Query = {
  question: "Read all the words in this image, from top to bottom.",
  opening: ' The text reads: "',
  stop: /"[.,]?\s*$/,
  persistence: 0.06,
  maxTokens: 100,
};
/** With more letters than this, OCR has the measure of the picture, and the captioner would lose its place. */
const FEW_LETTERS = 130;
/** The share of letters that both readers must have alike. On 100 pictures, a closer look then added nothing. */
const CONFIRMED = 0.8;
const SHEET = { lines: 9, atMost: 4, spareTokens: 10, agreed: 0.5 };

/** Print this long, and this clear, needs no second reader. Screens hold more icons than lettering. */
const PLAIN_PRINT = { letters: 50, sure: 0.97, onScreen: 0.6 };

const isOnScreen = (kind: Kind): boolean => kind === "screenshot" || kind === "chart";

export function needsSecondReader({ blocks }: Print, kind: Kind): boolean {
  const lines = blocks.flat(2);
  if (hasForeignLetters(wordsIn(lines.filter(({ language }) => language !== "en")).filter(isSure))) return false;
  const words = lines.flatMap(({ words }) => tidied(words));
  const enough = isOnScreen(kind) ? PLAIN_PRINT.onScreen : PLAIN_PRINT.sure;
  return sizeOf(words) < PLAIN_PRINT.letters || sizeOf(words.filter(isSure)) < enough * sizeOf(words);
}

/** One look at the whole picture if it has little text, and then closer ones at what is still in doubt. */
export async function readLettering(
  { blocks, frame, dictionaries }: Print,
  picture: Picture,
  ask: Ask,
  { kind, text: chance }: { kind: Kind; text: TextChance },
  signal?: AbortSignal,
): Promise<Opinion> {
  const lines = blocks.flat(2);
  const opinion: Opinion = { mended: new Map(), unplaced: [] };
  const wordsOf = (completion: Completion): Said[] => {
    opinion.foreign = /((?!\p{sc=Latn})\p{L}){2}/u.test(completion.text);
    return opinion.foreign ? [] : wordsSaid(completion, dictionaries.get("en")!);
  };
  if (!frame.quarters && sizeOf(wordsIn(lines)) <= FEW_LETTERS) {
    const said = wordsOf((await confirmation(lines, ask, signal)) ?? (await ask(READ_ALL, "full", signal)));
    Object.assign(opinion, weigh(lines, said, chance));
    for (const line of lines) if (!opinion.mended.has(line) && isDebris(line, said, kind)) opinion.mended.set(line, []);
  }

  const inDoubt = (line: Line): boolean =>
    line.evident && !tidied(opinion.mended.get(line) ?? line.words).every(opinion.mended.has(line) ? isQuoted : isSure);
  const parts = blocks.flatMap((block) => chunk(block.flat(), SHEET.lines)).filter((part) => part.some(inDoubt));
  const page = once(() => turnedBy(pageOf(picture), frame));
  for (const sheet of inSheets(parts).slice(0, isOnScreen(kind) ? 1 : SHEET.atMost)) {
    if (opinion.foreign) break;
    const { mended } = weigh(
      sheet.flat(),
      wordsOf(await ask(queryFor(wordsIn(sheet.flat())), sheetOf(page(), sheet), signal)),
    );
    for (const [line, words] of mended) if (inDoubt(line) || !opinion.mended.has(line)) opinion.mended.set(line, words);
    // Text that is too small or blurred for both readers would only cost more time.
    if (sizeOf([...mended.values()].flat().filter(isSure)) < SHEET.agreed * sizeOf(wordsIn(sheet.flat()))) break;
  }
  return opinion;
}

const queryFor = (words: Word[]): Query => ({
  ...READ_ALL,
  maxTokens: Math.min(READ_ALL.maxTokens, SHEET.spareTokens + sizeOf(words)),
});

/** The reading at low resolution, which takes a third of the time. It counts only where it bears OCR out. */
async function confirmation(lines: Line[], ask: Ask, signal?: AbortSignal): Promise<Completion | undefined> {
  const seen = lines.flatMap(({ words }) => tidied(words)).filter(isQuoted);
  if (!sizeOf(seen)) return undefined;
  const completion = await ask(queryFor(seen), "low", signal);
  const said = completion.text.split(/\s+/).map((text) => ({ text }));
  return completion.complete && isMostlyIn(seen, said) && isMostlyIn(said, seen) ? completion : undefined;
}

function isMostlyIn(words: { text: string }[], others: { text: string }[]): boolean {
  const letters = lettersOf(others.map(({ text }) => text).join(""));
  return sizeOf(words.filter(({ text }) => letters.includes(lettersOf(text)))) >= CONFIRMED * sizeOf(words);
}

/** For a line that the captioner did not see: a piece of a word that it did, an ornament, or a photo's texture. */
function isDebris({ words, evident }: Line, said: Said[], kind: Kind): boolean {
  const letters = lettersOf(words.map(({ text }) => text).join(""));
  if (/\d/.test(letters)) return false;
  if (letters.length < 3) return true;
  if (evident) return false;
  const isPiece = said.some(({ text }) => lettersOf(text) !== letters && lettersOf(text).includes(letters));
  return isPiece || (kind === "photo" && !tidied(words).every(isSure));
}

function inSheets(parts: Line[][]): Line[][][] {
  const sheets: Line[][][] = [];
  for (const part of parts) {
    const open = sheets.find((sheet) => sheet.flat().length + part.length <= SHEET.lines);
    if (open) open.push(part);
    else sheets.push([part]);
  }
  return sheets;
}
