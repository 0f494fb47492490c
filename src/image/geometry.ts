/** Left, top, right and bottom, as fractions of the picture. */
export type Box = [x1: number, y1: number, x2: number, y2: number];

export const WHOLE: Box = [0, 0, 1, 1];

export const area = (box: Box): number => Math.max(0, box[2] - box[0]) * Math.max(0, box[3] - box[1]);

export const centre = ([x1, y1, x2, y2]: Box): [number, number] => [(x1 + x2) / 2, (y1 + y2) / 2];

export const clip = (box: number[]): Box => box.map((edge) => Math.min(1, Math.max(0, edge))) as Box;

/** With a margin on every side. */
export const grown = (box: Box, margin: number): Box =>
  box.map((edge, side) => edge + (side < 2 ? -margin : margin)) as Box;

/** For a box in pixels. */
export const inFractions = (box: Box, { width, height }: { width: number; height: number }): Box =>
  clip(box.map((edge, side) => edge / (side % 2 ? height : width)));

/** How far two boxes run side by side along an axis: 0 across, 1 down. Negative for a gap. */
export const shared = (a: Box, b: Box, axis: 0 | 1): number =>
  Math.min(a[axis + 2], b[axis + 2]) - Math.max(a[axis], b[axis]);

export function overlap(a: Box, b: Box): number {
  return Math.max(0, shared(a, b, 0)) * Math.max(0, shared(a, b, 1));
}

export function iou(a: Box, b: Box): number {
  const both = overlap(a, b);
  return both && both / (area(a) + area(b) - both);
}

export function enclose(boxes: Box[]): Box {
  return [Math.min, Math.min, Math.max, Math.max].map((pick, edge) => pick(...boxes.map((box) => box[edge]))) as Box;
}

/** The empty space between two boxes, across and down; 0 where they touch or overlap. */
export function gaps(a: Box, b: Box): [number, number] {
  return [Math.max(0, -shared(a, b, 0)), Math.max(0, -shared(a, b, 1))];
}

export function manhattan(a: Box, b: Box): number {
  const [[ax, ay], [bx, by]] = [centre(a), centre(b)];
  return Math.abs(ax - bx) + Math.abs(ay - by);
}

/** The cells of a square grid, row by row. */
export function cells(side: number): Box[] {
  return Array.from({ length: side * side }, (_, index) => {
    const [x, y] = [index % side, Math.floor(index / side)];
    return [x / side, y / side, (x + 1) / side, (y + 1) / side];
  });
}
