/** Finds the picture in a meme whose words stand on a plain band above or below it. */
import { maxBy, range } from "es-toolkit";
import { colourGap, colourOf, pixelAt } from "./colours.ts";
import type { Box } from "./geometry.ts";
import { resize, type Picture } from "./picture.ts";

const SIDE = 128;
/** In levels of 255. */
const NOISE = 14;
/** The share of a line that has the band's colour: in the picture at most, and next to it at least. */
const PAPER = { inside: 0.35, border: 0.85 };
/** Of the whole picture's sides. */
const LEAST = { picture: 0.45, band: 0.08, width: 0.85 };

export function besideBand(picture: Picture): Box | undefined {
  const small = resize(picture, SIDE, SIDE);
  const lines = range(SIDE);
  return [0, SIDE * SIDE - 1]
    .map((corner): Box | undefined => {
      const isPaper = (x: number, y: number): boolean =>
        colourGap(pixelAt(small, y * SIDE + x), pixelAt(small, corner)) <= NOISE;
      const rows = lines.map((y) => lines.filter((x) => isPaper(x, y)).length / SIDE);
      const [top, bottom] = longestRun(rows);
      const [band, border] = corner ? [SIDE - bottom, rows[bottom + 1]] : [top, rows[top - 2]];
      if (bottom - top < LEAST.picture * SIDE || band < LEAST.band * SIDE || border < PAPER.border) return undefined;
      const [left, right] = longestRun(
        lines.map((x) =>
          range(top, bottom).filter((y) => isPaper(x, y)).length / (bottom - top) > PAPER.border ? 1 : 0,
        ),
      );
      // A lit screen in a dark hall has a plain surround too, but on all sides.
      const isInTheDark =
        colourOf(pixelAt(small, corner)) === "black" && (corner ? top : SIDE - bottom) > LEAST.band * SIDE;
      const hasWords = (corner ? rows.slice(bottom + 2) : rows.slice(0, top - 2)).some((share) => share < PAPER.border);
      return hasWords && !isInTheDark && right - left >= LEAST.width * SIDE
        ? ([left, top, right, bottom].map((edge) => edge / SIDE) as Box)
        : undefined;
    })
    .find(Boolean);
}

function longestRun(paper: number[]): [from: number, to: number] {
  const breaks = [-1, ...paper.flatMap((share, index) => (share > PAPER.inside ? index : [])), paper.length];
  return maxBy(
    breaks.slice(1).map((to, index): [number, number] => [breaks[index] + 1, to]),
    ([from, to]) => to - from,
  )!;
}
