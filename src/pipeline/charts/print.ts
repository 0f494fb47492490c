/** A chart's printed words, in pixels: its figures, and runs of words that belong together. */
import { sortBy } from "es-toolkit";
import { enclose, type Box } from "../../image/geometry.ts";
import type { Picture } from "../../image/picture.ts";
import type { TextBlock } from "../text/reading.ts";

export interface Printed {
  text: string;
  box: Box;
}

export interface Figure extends Printed {
  value: number;
  words: Printed[];
}

const NUMBER = /^[$€£]?(-?\d[\d,]*(?:\.\d+)?)%?$/;
const MAGNITUDES: Record<string, number> = { thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 };

export const heightOf = ({ box }: Printed): number => box[3] - box[1];

export function wordsIn(blocks: TextBlock[], { width, height }: Picture): Printed[] {
  const words = blocks.flatMap(({ lines }) => lines.flatMap((line) => line.words ?? []));
  return words.map(({ text, box }) => ({
    text,
    box: box.map((edge, side) => edge * (side % 2 ? height : width)) as Box,
  }));
}

export const together = (parts: Printed[]): Printed => ({
  text: parts.map(({ text }) => text).join(" "),
  box: enclose(parts.map(({ box }) => box)),
});

/** Whether `next` is the word after `word` on its line. */
export function follows(word: Printed, next: Printed): boolean {
  const [size, space] = [Math.max(heightOf(word), heightOf(next)), next.box[0] - word.box[2]];
  const shared = Math.min(word.box[3], next.box[3]) - Math.max(word.box[1], next.box[1]);
  return next.box[0] > word.box[0] && space < 0.8 * size && shared > 0.4 * Math.min(heightOf(word), heightOf(next));
}

/** In reading order. */
export function runsOf(words: Printed[]): Printed[] {
  const runs: Printed[][] = [];
  for (const word of sortBy(words, [({ box }) => box[0]])) {
    const run = runs.find((own) => follows(own.at(-1)!, word));
    if (run) run.push(word);
    else runs.push([word]);
  }
  return sortBy(runs.map(together), [({ box }) => box[1]]);
}

/** "12.5%", "115 347" and "1.4 billion" are each one figure. */
export function figuresIn(words: Printed[]): Figure[] {
  const taken = new Set<Printed>();
  return sortBy(words, [({ box }) => box[0]]).flatMap((first) => {
    if (taken.has(first) || !NUMBER.test(first.text)) return [];
    const own = [first];
    const next = (): Printed | undefined => words.find((word) => follows(own.at(-1)!, word));
    while (/^\d{1,3}$/.test(own.at(-1)!.text) && /^\d{3}(\.\d+)?$/.test(next()?.text ?? "")) own.push(next()!);
    if (Object.hasOwn(MAGNITUDES, next()?.text ?? "")) own.push(next()!);
    own.forEach((word) => taken.add(word));
    return { ...together(own), value: valueOf(together(own).text), words: own };
  });
}

export function valueOf(figure: string): number {
  const magnitude = Object.entries(MAGNITUDES).find(([word]) => figure.endsWith(word))?.[1] ?? 1;
  // A comma before other than three digits is a decimal one.
  const digits = figure.replace(/[^\d,.-]|,(?=\d{3}(?!\d))/g, "").replace(",", ".");
  return Number(digits) * magnitude;
}
