/** Has the captioner read what OCR cannot: handwriting, logos and signs. It reads English only. */
import { chunk } from "es-toolkit";
import { WHOLE, type Box } from "../../image/geometry.ts";
import type { Picture } from "../../image/picture.ts";
import type { Completion, Query } from "../../models/base/generate.ts";
import type { Page } from "./page.ts";
import { weigh, type Unplaced } from "./second-opinion.ts";
import { sheetOf } from "./sheet.ts";
import { wordsSaid, type Said } from "./transcript.ts";
import { isQuoted, isSure, sizeOf, tidied, wordsIn, type Line, type Word } from "./word.ts";

export type Ask = (part: Box, query: Query, signal?: AbortSignal) => Promise<Completion>;
export type AskOfSheet = (sheet: Picture, query: Query, signal?: AbortSignal) => Promise<Completion>;

export interface Lettering {
  mended: Map<Line, Word[]>;
  unplaced: Unplaced[];
  /** Whether it saw a script that it cannot read. */
  foreign: boolean;
}

/** Without the forced opening the model describes instead. Left alone, it also stops after the first block of text. */
const QUERY: Query = {
  question: "Read all the words in this image, from top to bottom.",
  opening: ' The text reads: "',
  stop: /"[.,]?\s*$/,
  persistence: 0.06,
  maxTokens: 100,
};
/** With more letters than this, OCR has the measure of the picture, and the captioner would lose its place. */
const FEW_LETTERS = 130;
const SHEET = { lines: 9, atMost: 4 };

export async function readLettering(
  page: Page,
  blocks: Line[][],
  ask: { whole: Ask; sheet?: AskOfSheet },
  signal?: AbortSignal,
): Promise<Lettering> {
  const lines = blocks.flat();
  const result: Lettering = { mended: new Map(), unplaced: [], foreign: false };
  const hear = async (sheet?: Picture): Promise<Said[]> => {
    const completion = await (sheet ? ask.sheet!(sheet, QUERY, signal) : ask.whole(WHOLE, QUERY, signal));
    if (!/(?!\p{sc=Latn})\p{L}{2}/u.test(completion.text)) return wordsSaid(completion, await page.dictionary(["en"]));
    result.foreign = true;
    return [];
  };
  if (!page.turn.quarters && sizeOf(wordsIn(lines)) <= FEW_LETTERS) {
    Object.assign(result, weigh(lines, await hear()));
    // A letter or two that it did not see were an ornament.
    for (const line of lines)
      if (!result.mended.has(line) && sizeOf(line.words) < 3 && !/\d/.test(line.words[0].text))
        result.mended.set(line, []);
  }

  const inDoubt = (line: Line): boolean =>
    line.evident && !tidied(result.mended.get(line) ?? line.words).every(result.mended.has(line) ? isQuoted : isSure);
  const parts = blocks.flatMap((block) => chunk(block, SHEET.lines)).filter((part) => part.some(inDoubt));
  for (const sheet of inSheets(parts).slice(0, SHEET.atMost)) {
    if (result.foreign || !ask.sheet) break;
    const { mended } = weigh(sheet.flat(), await hear(sheetOf(page.grey, sheet)));
    for (const [line, words] of mended) if (inDoubt(line)) result.mended.set(line, words);
  }
  return result;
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
