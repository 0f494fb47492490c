/** Finds a chart's bars, and groups those that share a label. */
import { maxBy, median, sortBy, sumBy } from "es-toolkit";
import { colourGap } from "../../image/colours.ts";
import { area, enclose, gaps, type Box } from "../../image/geometry.ts";
import type { Shape } from "./shapes.ts";

export interface Bars {
  upright: boolean;
  /** The bars of each label, in reading order. Their boxes are turned by `lying`. */
  groups: Shape[][];
}

/** In levels of 255. */
export const SAME_COLOUR = 28;
/** In pixels. Thinner shapes are mostly the strokes of letters. */
const MIN_THICKNESS = 8;
/** Bars side by side leave less than this share of their thickness between them. */
const SIDE_BY_SIDE = 0.45;

/** Turns an upright chart so that its bars grow to the right, and follow each other downwards. */
export const lying = ([x1, y1, x2, y2]: Box, upright: boolean): Box =>
  upright ? [-y2, x1, -y1, x2] : [x1, y1, x2, y2];

/** The reverse of `lying`. */
export const standing = ([x1, y1, x2, y2]: Box, upright: boolean): Box =>
  upright ? [y1, -x2, y2, -x1] : [x1, y1, x2, y2];

export const lengthOf = (box: Box): number => box[2] - box[0];
export const thicknessOf = (box: Box): number => box[3] - box[1];

/** Bars are the shapes of one thickness that cover the most. */
export function barsOf(shapes: Shape[]): Bars | undefined {
  const candidates = [false, true].flatMap((upright) => {
    const turned = shapes.map((shape) => ({ ...shape, box: lying(shape.box, upright) }));
    return turned
      .filter(({ box }) => thicknessOf(box) >= MIN_THICKNESS)
      .map(({ box }) => ({ upright, rows: rowsOf(turned.filter((other) => asThick(other.box, box))) }));
  });
  const best = maxBy(
    candidates.filter(({ rows }) => rows.length > 1),
    ({ rows }) => sumBy(rows.flat(), ({ box }) => area(box)),
  );
  return best && { upright: best.upright, groups: grouped(best.rows) };
}

const asThick = (a: Box, b: Box): boolean => Math.abs(thicknessOf(a) - thicknessOf(b)) <= 2 + 0.08 * thicknessOf(b);

/** Stacked bars share a row. A figure printed across a bar cuts it in two, which is mended here. */
function rowsOf(bars: Shape[]): Shape[][] {
  const rows: Shape[][] = [];
  for (const bar of sortBy(bars, [({ box }) => box[0]])) {
    const row = rows.find(([{ box }]) => Math.abs(box[1] - bar.box[1]) < thicknessOf(box) / 2);
    const last = row?.at(-1);
    if (!row) rows.push([bar]);
    else if (colourGap(last!.rgb, bar.rgb) > SAME_COLOUR / 2) row.push(bar);
    else if (gaps(last!.box, bar.box)[0] < thicknessOf(bar.box))
      row.splice(-1, 1, { ...last!, box: enclose([last!.box, bar.box]) });
  }
  // A logo or a swatch may happen to be as thick, but lies apart from where the bars start or meet.
  const ends = (row: Shape[]): number[] => row.flatMap(({ box }) => [box[0], box[2]]);
  const meets = (row: Shape[], at: number): boolean => ends(row).some((end) => Math.abs(end - at) <= 4);
  const axis = maxBy(rows.flatMap(ends), (at) => rows.filter((row) => meets(row, at)).length)!;
  return sortBy(
    rows.filter((row) => meets(row, axis)),
    [([{ box }]) => box[1]],
  );
}

/** Rows side by side share a label if their colours come again further on. */
function grouped(rows: Shape[][]): Shape[][] {
  const spaces = rows.slice(1).map(([{ box }], index) => box[1] - rows[index][0].box[3]);
  const thickness = median(rows.map(([{ box }]) => thicknessOf(box)));
  const bar = Math.min(SIDE_BY_SIDE * thickness, 0.6 * Math.max(...spaces));
  const groups: Shape[][] = [];
  rows.forEach((row, index) => {
    const isNew = groups.at(-1)?.every(({ rgb }) => colourGap(rgb, row[0].rgb) > SAME_COLOUR);
    if (isNew && spaces[index - 1] < bar && row.length === 1) groups.at(-1)!.push(...row);
    else groups.push([...row]);
  });
  return groups;
}
