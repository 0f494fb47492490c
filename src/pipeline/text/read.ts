/** Reads the text in a picture: print with OCR, lettering with the captioner. */
import { minBy, range } from "es-toolkit";
import { wordsOf } from "../../english/words.ts";
import { WHOLE, type Box } from "../../image/geometry.ts";
import { resize, type Picture } from "../../image/picture.ts";
import type { Completion, Query } from "../../models/base/generate.ts";
import type { Kind } from "../../shared/description.ts";
import type { OcrResult } from "./ocr.ts";
import { reliablePart } from "./transcript.ts";

export type TextChance = "none" | "possible" | "likely";

export type Ask = (part: Box, query: Query, signal?: AbortSignal) => Promise<Completion>;

export interface Readers {
  ocr(): Promise<OcrResult>;
  ask: Ask;
}

/** Without the forced opening the model describes instead. Left alone, it also stops after the first block of text. */
const QUERY: Query = {
  question: "Read all the words in this image, from top to bottom.",
  opening: ' The text reads: "',
  stop: /"[.,]?\s*$/,
  persistence: 0.06,
  maxTokens: 100,
};
/** The model reads something into any picture, so it must be surer where little suggests text. */
const MIN_CERTAINTY = { likely: 0.35, possible: 0.7 };
/** Print this long and clear needs no second reader. */
const PLAIN_PRINT = { words: 12, clarity: 0.7, screenshotWords: 5 };
/** Print less clear than this is mostly texture taken for letters. */
const USABLE_CLARITY = 0.5;
const MAX_STRIPS = 6;
const MAX_STRIP_ASPECT = 1.9;

export async function readText(
  readers: Readers,
  picture: Picture,
  { kind, text: chance }: { kind: Kind; text: TextChance },
  signal?: AbortSignal,
): Promise<string> {
  if (chance === "none") return "";
  const print = await readers.ocr();
  const usable = print.clarity >= USABLE_CLARITY;
  const plain =
    kind === "screenshot"
      ? usable && print.words >= PLAIN_PRINT.screenshotWords
      : print.clarity >= PLAIN_PRINT.clarity && print.words >= PLAIN_PRINT.words;
  const parts = plain ? [print.text] : [];
  for (const strip of plain ? [] : strips(picture)) {
    const { text, certainty } = reliablePart(await readers.ask(strip, QUERY, signal), print.text);
    if (certainty >= MIN_CERTAINTY[chance]) parts.push(text);
  }
  if (usable) parts.push(...missedRuns(print.text, parts.join(" ")));
  // Read out of place, a chart's figures would pass for its data.
  const text = parts.map((part) => (kind === "chart" ? part.replace(/\S*\d\S*/g, "") : part)).join(" ");
  return /[\p{L}\p{N}]{2}/u.test(text) ? text.replace(/\s+/g, " ").trim() : "";
}

/** Stretches of the print that the other reading lacks. A lone word is more likely a misreading. */
function missedRuns(print: string, read: string): string[] {
  const known = new Set(wordsOf(read));
  const marked = print.split(" ").map((word) => (wordsOf(word).every((part) => known.has(part)) ? "\n" : word));
  return marked
    .join(" ")
    .split("\n")
    .filter((run) => wordsOf(run).filter((word) => word.length > 2).length >= 2);
}

/** Cuts a tall picture across, along its emptiest rows, so that no line of text is split. */
function strips(picture: Picture): Box[] {
  const count = Math.min(MAX_STRIPS, Math.ceil(picture.height / picture.width / MAX_STRIP_ASPECT));
  if (count < 2) return [WHOLE];
  const { width, height, data } = resize(picture, Math.min(picture.width, 256), picture.height);
  const busyness = (y: number): number => {
    let total = 0;
    for (let at = y * width * 4 + 5; at < (y + 1) * width * 4; at += 4) total += Math.abs(data[at] - data[at - 4]);
    return total;
  };
  const reach = Math.floor(height / count / 5);
  const cuts = range(1, count).map((index) => {
    const ideal = Math.floor((index * height) / count);
    return minBy(range(ideal - reach, ideal + reach + 1), (y) => busyness(y) + Math.abs(y - ideal) / 4)! / height;
  });
  return [0, ...cuts].map((top, index) => [0, top, 1, cuts[index] ?? 1]);
}
