/** Turns a page until its lines are level, and finds places on it again in the picture. */
import { clip, enclose, type Box } from "../../image/geometry.ts";
import { shadeAt, turned, type Grey } from "./grey.ts";

export interface Turn {
  /** Anticlockwise. */
  quarters: number;
  /** What its lines still have after that. */
  slope: number;
}

export interface Turned {
  grey: Grey;
  /** As fractions of the picture. */
  inPicture(box: Box): Box;
}

export function turnedBy(original: Grey, { quarters, slope }: Turn): Turned {
  const source = turned(original, quarters);
  const [cos, sin] = [Math.cos(Math.atan(slope)), Math.sin(Math.atan(slope))];
  const width = Math.ceil(source.width * cos + source.height * Math.abs(sin));
  const height = Math.ceil(source.height * cos + source.width * Math.abs(sin));
  const sourceX = (x: number, y: number): number => source.width / 2 + (x - width / 2) * cos - (y - height / 2) * sin;
  const sourceY = (x: number, y: number): number => source.height / 2 + (x - width / 2) * sin + (y - height / 2) * cos;
  const levelled = (): Grey => {
    const data = new Uint8ClampedArray(width * height);
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++) data[y * width + x] = shadeAt(source, sourceX(x, y), sourceY(x, y));
    return { width, height, data };
  };
  const pointInPicture = (x: number, y: number): Box => {
    let [across, down] = [sourceX(x, y) / source.width, sourceY(x, y) / source.height];
    for (let quarter = 0; quarter < quarters; quarter++) [across, down] = [1 - down, across];
    return [across, down, across, down];
  };
  return {
    grey: slope ? levelled() : source,
    inPicture: ([x1, y1, x2, y2]) => clip(enclose([x1, x2].flatMap((x) => [y1, y2].map((y) => pointInPicture(x, y))))),
  };
}
