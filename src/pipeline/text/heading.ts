/** The line of words that a picture opens with, and those set like it just below. */
import { sortBy, takeWhile } from "es-toolkit";
import { GAP } from "../../shared/description.ts";
import { heightOf } from "./grey.ts";
import type { TextBlock, TextLine } from "./reading.ts";

/** `top` is a share of the picture's height, and `sameSize` and `gap` of the first line's. */
const HEADING = { top: 0.15, sameSize: 0.75, gap: 0.6, lines: 3, words: 3 };

export function headingOf(blocks: TextBlock[]): string {
  const all = sortBy(
    blocks.flatMap(({ lines }) => lines),
    [({ box }) => box![1]],
  );
  const first = all.at(0)?.box;
  if (!first || first[1] > HEADING.top) return "";
  const isBeside = ({ box }: TextLine): boolean => box![0] > first[2] || box![2] < first[0];
  const lines = all.filter((line) => !isBeside(line));
  const goesOn = ({ box }: TextLine, index: number): boolean =>
    !index ||
    (heightOf(box!) > HEADING.sameSize * heightOf(first) &&
      box![1] - lines[index - 1].box![3] < HEADING.gap * heightOf(first));
  const heading = takeWhile(lines, goesOn);
  const text = heading.map(({ text }) => text).join(" ");
  const clear = heading.length <= HEADING.lines && !text.includes(GAP);
  return clear && (text.match(/\p{L}{2,}/gu)?.length ?? 0) >= HEADING.words ? text : "";
}
