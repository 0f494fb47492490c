import type { Box } from "./geometry.ts";

/** Opaque RGBA pixels, upright. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
  /** Whether these pixels are one frame of several. */
  animated?: boolean;
  /** Whether a backdrop of ours shows through them. */
  transparent?: boolean;
}

/** Decoders shrink a picture to about this many pixels: enough to read text in strips, and cheap to hold. */
const MAX_PIXELS = 1_000_000;

/** In percent, for the pictures that we store. */
export const JPEG_QUALITY = 92;

export function workingSize(width: number, height: number): { width: number; height: number } {
  const scale = Math.min(1, Math.sqrt(MAX_PIXELS / (width * height)));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

/** Resamples a part of a picture. */
export function resize(picture: Picture, width: number, height: number, [x1, y1, x2, y2]: Box = [0, 0, 1, 1]): Picture {
  const rows = resample(picture.data, picture.height, picture.width * 4, height, y1, y2);
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  const columns = taps(picture.width, width, x1, x2);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const { first, weights } = columns[x];
      let [red, green, blue] = [0, 0, 0];
      for (let tap = 0, at = (y * picture.width + first) * 4; tap < weights.length; tap++, at += 4) {
        red += weights[tap] * rows[at];
        green += weights[tap] * rows[at + 1];
        blue += weights[tap] * rows[at + 2];
      }
      const to = (y * width + x) * 4;
      data[to] = red;
      data[to + 1] = green;
      data[to + 2] = blue;
    }
  }
  return { width, height, data };
}

/** Resamples `count` rows of `length` numbers to `wanted` rows. */
export function resample(
  data: ArrayLike<number>,
  count: number,
  length: number,
  wanted: number,
  from = 0,
  to = 1,
): Float32Array {
  const result = new Float32Array(wanted * length);
  taps(count, wanted, from, to).forEach(({ first, weights }, index) => {
    const target = result.subarray(index * length, (index + 1) * length);
    for (let tap = 0; tap < weights.length; tap += 4) {
      // Four rows to a pass is twice as fast as one. Those beyond the last have no weight.
      const [wa, wb = 0, wc = 0, wd = 0] = weights.slice(tap);
      const [a, b, c, d] = [0, 1, 2, 3].map((step) => Math.min(count - 1, first + tap + step) * length);
      for (let i = 0; i < length; i++)
        target[i] += wa * data[a + i] + wb * data[b + i] + wc * data[c + i] + wd * data[d + i];
    }
  });
  return result;
}

/** Catmull-Rom weights, widened when shrinking so that fine detail does not alias. */
function taps(count: number, wanted: number, from: number, to: number): { first: number; weights: number[] }[] {
  const step = (count * (to - from)) / wanted;
  const spread = Math.max(1, step);
  return Array.from({ length: wanted }, (_, index) => {
    const centre = from * count + (index + 0.5) * step - 0.5;
    const first = Math.max(0, Math.ceil(centre - 2 * spread));
    const length = Math.min(count - 1, Math.floor(centre + 2 * spread)) - first + 1;
    const weights = Array.from({ length }, (_, tap) => {
      const x = Math.abs(first + tap - centre) / spread;
      return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2;
    });
    const total = weights.reduce((a, b) => a + b);
    return { first, weights: weights.map((weight) => weight / total) };
  });
}
