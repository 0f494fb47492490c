/** Recognises a corrected picture at any size, but not its near twins. */
import { resize, type Picture } from "../../image/picture.ts";

export interface Fingerprint {
  aspect: number;
  pixels: Uint8ClampedArray;
}

const SIDE = 64;
const BLOCK = 2;
const MAX_ASPECT_CHANGE = 0.03;
/** In levels of 255. Resizing and compression stay under this everywhere; one changed word passes it somewhere. */
const MAX_BLOCK_DIFFERENCE = 22;

export const fingerprintOf = (picture: Picture): Fingerprint => ({
  aspect: picture.width / picture.height,
  pixels: resize(picture, SIDE, SIDE).data,
});

export function samePicture(a: Fingerprint, b: Fingerprint): boolean {
  if (Math.abs(Math.log(a.aspect / b.aspect)) > MAX_ASPECT_CHANGE) return false;
  for (let top = 0; top <= SIDE - BLOCK; top++) {
    for (let left = 0; left <= SIDE - BLOCK; left++) {
      if (blockDifference(a.pixels, b.pixels, top, left) > MAX_BLOCK_DIFFERENCE) return false;
    }
  }
  return true;
}

function blockDifference(a: Uint8ClampedArray, b: Uint8ClampedArray, top: number, left: number): number {
  let total = 0;
  for (let y = top; y < top + BLOCK; y++) {
    const start = (y * SIDE + left) * 4;
    for (let at = start; at < start + BLOCK * 4; at++) total += Math.abs(a[at] - b[at]);
  }
  return total / (BLOCK * BLOCK * 3);
}

/** Small print can change without moving the pixels much, so pictures with text must also read the same. */
export function sameText(a: string, b: string): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return !a || !b || letters(a) === letters(b);
}
