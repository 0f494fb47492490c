/** Pictures in shades of grey. Boxes on them are in pixels. */
import type { Box } from "../../image/geometry.ts";
import { resample, type Picture } from "../../image/picture.ts";

export interface Grey {
  width: number;
  height: number;
  data: Uint8ClampedArray;
}

/** Small letters touch each other until they are enlarged. */
const ENLARGED = { pixels: 1_800_000, atMost: 3 };

export const widthOf = (box: Box): number => box[2] - box[0];
export const heightOf = (box: Box): number => box[3] - box[1];

export function pageOf(picture: Picture): Grey {
  const scale = Math.min(ENLARGED.atMost, Math.sqrt(ENLARGED.pixels / (picture.width * picture.height)));
  const { width, height, data } = picture;
  const grey = new Uint8ClampedArray(width * height);
  for (let at = 0; at < grey.length; at++)
    grey[at] = 0.3 * data[4 * at] + 0.59 * data[4 * at + 1] + 0.11 * data[4 * at + 2];
  const wider = turned(taller(turned({ width, height, data: grey }, 1), scale), 3);
  return taller(wider, scale);
}

function taller({ width, height, data }: Grey, scale: number): Grey {
  const wanted = Math.ceil(height * scale);
  return { width, height: wanted, data: new Uint8ClampedArray(resample(data, height, width, wanted)) };
}

export function pictureOf({ width, height, data: grey }: Grey): Picture {
  const data = new Uint8ClampedArray(grey.length * 4).fill(255);
  for (let at = 0; at < grey.length; at++) data[4 * at] = data[4 * at + 1] = data[4 * at + 2] = grey[at];
  return { width, height, data };
}

export function inverted(grey: Grey): Grey {
  const data = grey.data.slice();
  for (let at = 0; at < data.length; at++) data[at] ^= 255;
  return { ...grey, data };
}

/** Turns it anticlockwise by so many quarters. */
export function turned(grey: Grey, quarters: number): Grey {
  if (!quarters) return grey;
  if (quarters > 1) return turned({ ...grey, data: grey.data.toReversed() }, quarters - 2);
  const { width, height } = grey;
  const data = new Uint8ClampedArray(grey.data.length);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) data[(width - 1 - x) * height + y] = grey.data[y * width + x];
  return { width: height, height: width, data };
}

/** Between pixels too. Beyond the edges, the nearest. */
export function shadeAt({ width, height, data }: Grey, wantedX: number, wantedY: number): number {
  const x = Math.max(0, Math.min(width - 1.001, wantedX));
  const y = Math.max(0, Math.min(height - 1.001, wantedY));
  const right = x - (x | 0);
  const down = y - (y | 0);
  const at = (y | 0) * width + (x | 0);
  const upper = data[at] + right * (data[at + 1] - data[at]);
  const lower = data[at + width] + right * (data[at + width + 1] - data[at + width]);
  return upper + down * (lower - upper);
}
