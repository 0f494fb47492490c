/** Cuts a comic or a collage into its panels, along straight edges that run all the way across. */
import { groupBy, range } from "es-toolkit";
import { enclose, type Box } from "./geometry.ts";
import { resize, type Picture } from "./picture.ts";

const SIDE = 400;
/** In levels of 255, and the share of a line along which the step must be there. */
const EDGE = { step: 20, share: 0.8 };
/** Of the picture's side. Anything thinner is a gutter or a margin. */
const MIN_SIDE = 0.09;
/** Of the same, for the flat stretches that a cut leaves over. */
const MIN_BUSY = 0.004;
/** In pixels of `SIDE`, with the edges on both sides. */
const GUTTER = 6;
/** A row this much lower than the one that it lies on is a band for that one's caption. */
const BAND = 0.4;

/** In reading order. There is one box where there are no panels. */
export function panelsOf(picture: Picture): Box[] {
  const { data } = resize(picture, SIDE, SIDE);
  const step = (a: number, b: number): number =>
    Math.max(
      Math.abs(data[a * 4] - data[b * 4]),
      Math.abs(data[a * 4 + 1] - data[b * 4 + 1]),
      Math.abs(data[a * 4 + 2] - data[b * 4 + 2]),
    );
  /** For each line of a box, across `axis`, the share of it that is an edge. */
  const edges = (box: Box, axis: 0 | 1): number[] => {
    const [stride, along] = axis ? [SIDE, 1] : [1, SIDE];
    const places = range(box[1 - axis], box[3 - axis]);
    return range(box[axis], box[axis + 2]).map((line) => {
      const [before, after] = [Math.max(0, line - 1), Math.min(SIDE - 1, line + 1)];
      return (
        places.filter((at) => step(before * stride + at * along, after * stride + at * along) > EDGE.step).length /
        places.length
      );
    });
  };
  const cut = (box: Box, axis: 0 | 1): Box[] => {
    const shares = edges(box, axis);
    const lines = [-1, ...shares.flatMap((share, index) => (share >= EDGE.share ? index : [])), shares.length];
    return lines.slice(1).flatMap((end, index) => {
      const start = lines[index] + 1;
      const busy = shares.slice(start, end).reduce((sum, share) => sum + share, 0) / (end - start);
      return end - start >= MIN_SIDE * SIDE && busy >= MIN_BUSY
        ? [box.with(axis, box[axis] + start).with(axis + 2, box[axis] + end) as Box]
        : [];
    });
  };
  // Rows, then the panels of each, then any that are stacked within one. Those need a gutter, which a horizon lacks.
  const boxes = withBandsJoined(cut([0, 0, SIDE, SIDE], 1))
    .flatMap((row) => cut(row, 0))
    .flatMap((panel) => {
      const stack = withBandsJoined(cut(panel, 1));
      return stack.slice(1).every((box, index) => box[1] - stack[index][3] >= GUTTER) ? stack : [panel];
    });
  return boxes.map((box) => box.map((edge) => edge / SIDE) as Box);
}

function withBandsJoined(rows: Box[]): Box[] {
  const heightOf = (box?: Box): number => (box ? box[3] - box[1] : 0);
  const hostOf = (index: number): number =>
    [index + 1, index - 1].find((other) => heightOf(rows[index]) < BAND * heightOf(rows[other])) ?? index;
  return Object.values(groupBy([...rows.keys()], hostOf)).map((own) => enclose(own.map((index) => rows[index])));
}
