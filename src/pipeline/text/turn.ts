/** Turns a page until its lines are level, and finds places on it again in the picture. */
import { clip, enclose, type Box } from "../../image/geometry.ts";
import { shadeAt, turned, type Grey } from "./grey.ts";

export interface Turn {
  /** Anticlockwise. */
  quarters: number;
  /** What its lines still have after that. */
  slope: number;
}

/** A turn, with the size of the page after its quarters. */
export type Frame = Turn & Pick<Grey, "width" | "height">;

export const frameOf = ({ width, height }: Grey, turn: Turn): Frame =>
  turn.quarters % 2 ? { ...turn, width: height, height: width } : { ...turn, width, height };

/** The size of the level page, and where its points were before. */
function levelling(frame: Frame): { width: number; height: number; before(x: number, y: number): [number, number] } {
  const [cos, sin] = [Math.cos(Math.atan(frame.slope)), Math.sin(Math.atan(frame.slope))];
  const width = Math.ceil(frame.width * cos + frame.height * Math.abs(sin));
  const height = Math.ceil(frame.height * cos + frame.width * Math.abs(sin));
  return {
    width,
    height,
    before: (x, y) => [
      frame.width / 2 + (x - width / 2) * cos - (y - height / 2) * sin,
      frame.height / 2 + (x - width / 2) * sin + (y - height / 2) * cos,
    ],
  };
}

export function turnedBy(original: Grey, turn: Turn): Grey {
  const source = turned(original, turn.quarters);
  if (!turn.slope) return source;
  const { width, height, before } = levelling(frameOf(original, turn));
  const data = new Uint8ClampedArray(width * height);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) data[y * width + x] = shadeAt(source, ...before(x, y));
  return { width, height, data };
}

/** Where a box on the turned page is in the picture, as fractions. */
export function inPicture([x1, y1, x2, y2]: Box, frame: Frame): Box {
  const { before } = levelling(frame);
  const corner = ([x, y]: [number, number]): Box => {
    let [across, down] = [x / frame.width, y / frame.height];
    for (let quarter = 0; quarter < frame.quarters; quarter++) [across, down] = [1 - down, across];
    return [across, down, across, down];
  };
  return clip(enclose([x1, x2].flatMap((x) => [y1, y2].map((y) => corner(before(x, y))))));
}
