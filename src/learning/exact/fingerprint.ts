/** Recognises a corrected picture at any size, but not its near twins. */
import { resize, type Picture } from "../../image/picture.ts";

export interface Fingerprint {
  aspect: number;
  pixels: Uint8ClampedArray;
}

const SIDE = 64;
const BLOCK = 2;
const DETAIL = 0.7;
const MAX_ASPECT_CHANGE = 0.03;
/** In levels of 255. Resizing and compression stay under this everywhere; one changed word passes it somewhere. */
const MAX_BLOCK_DIFFERENCE = 22;

export const fingerprintOf = (picture: Picture, side = SIDE): Fingerprint => ({
  aspect: picture.width / picture.height,
  pixels: resize(picture, side, side).data,
});

/** The mean level, by which a store finds the few pictures that could be the same. */
export const shadeOf = ({ pixels }: Fingerprint): number =>
  pixels.reduce((total, level, index) => (index % 4 === 3 ? total : total + level), 0) / (0.75 * pixels.length);

/** Resizing and compression move the shade by less than this. */
export const SHADE_TOLERANCE = 5;

export function samePicture(a: Fingerprint, b: Fingerprint): boolean {
  if (Math.abs(Math.log(a.aspect / b.aspect)) > MAX_ASPECT_CHANGE) return false;
  const side = Math.sqrt(a.pixels.length / 4);
  for (let top = 0; top <= side - BLOCK; top++) {
    for (let left = 0; left <= side - BLOCK; left++) {
      if (blockDifference(a.pixels, b.pixels, side, top, left) > MAX_BLOCK_DIFFERENCE) return false;
    }
  }
  return true;
}

/** The same as finely as both pictures allow, which shows a change in small print. */
export function sameInDetail(a: Picture, b: Picture): boolean {
  // At its full size, a picture's pixels depend on how it was resized.
  const side = Math.max(SIDE, Math.floor(DETAIL * Math.min(a.width, a.height, b.width, b.height)));
  return samePicture(fingerprintOf(a, side), fingerprintOf(b, side));
}

function blockDifference(a: Uint8ClampedArray, b: Uint8ClampedArray, side: number, top: number, left: number): number {
  let total = 0;
  for (let y = top; y < top + BLOCK; y++) {
    const start = (y * side + left) * 4;
    for (let at = start; at < start + BLOCK * 4; at++) total += Math.abs(a[at] - b[at]);
  }
  return total / (BLOCK * BLOCK * 3);
}

/** Small print can change without moving the pixels much, so pictures with text must also read the same, or be the same in detail. */
export function sameText(a: string, b: string): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return !a || !b || letters(a) === letters(b);
}
