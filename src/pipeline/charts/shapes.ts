/** Patches of one flat colour, which is what bars and the swatches of a legend are. */
import { countBy, maxBy, range } from "es-toolkit";
import { colourGap, pixelAt, type Rgb } from "../../image/colours.ts";
import type { Box } from "../../image/geometry.ts";
import type { Picture } from "../../image/picture.ts";

export interface Shape {
  /** In pixels. */
  box: Box;
  rgb: Rgb;
}

/** In levels of 255: the noise that compression leaves, and how far from the paper a shape must be. */
const [NOISE, INK] = [20, 22];
const MIN_SIDE = 3;
/** Of its box. A round swatch fills less than all, and so does a bar with a figure on it. */
const MIN_FILL = 0.62;

export function flatShapes(picture: Picture): Shape[] {
  const { width, height, data } = picture;
  const paper = paperOf(picture);
  const [taken, queue] = [new Uint8Array(width * height), new Int32Array(width * height)];
  const gap = (a: number, b: number): number =>
    Math.max(
      Math.abs(data[a * 4] - data[b * 4]),
      Math.abs(data[a * 4 + 1] - data[b * 4 + 1]),
      Math.abs(data[a * 4 + 2] - data[b * 4 + 2]),
    );
  const shapes: Shape[] = [];
  for (let seed = width + 1; seed < (height - 1) * width - 1; seed++) {
    // An edge has a blend of two colours, so a shape starts from within.
    if (taken[seed] || gap(seed, seed + width + 1) > NOISE / 3 || gap(seed, seed - width - 1) > NOISE / 3) continue;
    const box: Box = [width, height, 0, 0];
    const sum = [0, 0, 0];
    let size = 0;
    const reach = (at: number): void => {
      if (taken[at] === 0 && gap(at, seed) <= NOISE) taken[(queue[size++] = at)] = 1;
    };
    reach(seed);
    for (let next = 0; next < size; next++) {
      const at = queue[next];
      const [x, y] = [at % width, Math.floor(at / width)];
      box[0] = Math.min(box[0], x);
      box[1] = Math.min(box[1], y);
      box[2] = Math.max(box[2], x + 1);
      box[3] = Math.max(box[3], y + 1);
      for (let channel = 0; channel < 3; channel++) sum[channel] += data[at * 4 + channel];
      if (x > 0) reach(at - 1);
      if (x < width - 1) reach(at + 1);
      reach(at - width);
      reach(at + width);
    }
    const [across, down, rgb] = [box[2] - box[0], box[3] - box[1], sum.map((total) => total / size) as Rgb];
    if (Math.min(across, down) >= MIN_SIDE && size >= MIN_FILL * across * down && colourGap(rgb, paper) > INK)
      shapes.push({ box, rgb });
  }
  return shapes;
}

export function paperOf(picture: Picture): Rgb {
  const samples = range(0, picture.width * picture.height, 97).map((index) => pixelAt(picture, index));
  const shade = (rgb: Rgb): string => String(rgb.map((level) => level >> 4));
  const counts = countBy(samples, shade);
  return maxBy(samples, (rgb) => counts[shade(rgb)])!;
}
