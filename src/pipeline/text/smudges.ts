/** A smudged or faded word breaks its line in two. This joins the pieces, with a gap for it. */
import { mean, range, sortBy } from "es-toolkit";
import { enclose, type Box } from "../../image/geometry.ts";
import { isRightToLeft } from "./combine.ts";
import { covers } from "./find-lines.ts";
import { shadeAt, widthOf, type Grey } from "./grey.ts";
import { inOneRow, type Line } from "./word.ts";

/** `width` is in heights of the line, and `ink` and `grain` in levels of 255. */
const SMUDGE = { width: 9, ink: 20, grain: 6, inked: 0.6 };

export function withSmudgesMarked(page: Grey, lines: Line[]): Line[] {
  const joined: Line[] = [];
  for (const line of sortBy(lines, [({ box }) => box[0]])) {
    const index = joined.findLastIndex((other) => inOneRow(other, line));
    const before = joined[index];
    const box = before && (enclose([before.box, line.box]).with(0, before.box[2]).with(2, line.box[0]) as Box);
    if (
      box &&
      before.evident &&
      line.evident &&
      isSmudge(page, box, line.height) &&
      !lines.some((other) => covers(other.box, box))
    ) {
      const parts = [before.words, [{ text: "xxx", box, confidence: 0 }], line.words];
      joined[index] = {
        ...before,
        box: enclose([before.box, line.box]),
        words: (isRightToLeft(line.words) ? parts.reverse() : parts).flat(),
      };
    } else joined.push(line);
  }
  return joined;
}

/** Uneven ink along the line, and none just above or below it. A bar or a rule is even. */
function isSmudge(page: Grey, box: Box, height: number): boolean {
  if (widthOf(box) < height || widthOf(box) > SMUDGE.width * height) return false;
  const columns = range(Math.round(box[0] + height / 2), Math.round(box[2] - height / 2) + 1);
  const along = (y: number): number[] => columns.map((x) => shadeAt(page, x, y));
  const [above, middle, below] = [box[1] - 0.3 * height, (box[1] + box[3]) / 2, box[3] + 0.3 * height].map(along);
  const ink = middle
    .map((shade, at) => Math.min(Math.abs(shade - above[at]), Math.abs(shade - below[at])))
    .filter((step) => step > SMUDGE.ink);
  const typical = mean(ink);
  return ink.length > SMUDGE.inked * columns.length && mean(ink.map((step) => Math.abs(step - typical))) > SMUDGE.grain;
}
