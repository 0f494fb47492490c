/** Sets blocks of text one under another, large and alone, since the captioner reads only a few dozen words at a look. */
import { median, sumBy } from "es-toolkit";
import { clip, enclose } from "../../image/geometry.ts";
import { resize, type Picture } from "../../image/picture.ts";
import { heightOf, pictureOf, widthOf, type Grey } from "./grey.ts";
import type { Line } from "./word.ts";

const LINE_HEIGHT = 32;
const MARGIN = 0.3;

export function sheetOf(page: Grey, blocks: Line[][]): Picture {
  const source = pictureOf(page);
  const parts = blocks.map((lines) => {
    const height = median(lines.map(({ height }) => height));
    const box = enclose(lines.map(({ box }) => box));
    const part = clip(
      box.map((edge, side) => (edge + (side < 2 ? -1 : 1) * MARGIN * height) / (side % 2 ? page.height : page.width)),
    );
    const scale = LINE_HEIGHT / height;
    return resize(
      source,
      Math.ceil(widthOf(part) * page.width * scale),
      Math.ceil(heightOf(part) * page.height * scale),
      part,
    );
  });
  const used = sumBy(parts, ({ height }) => height + LINE_HEIGHT / 2);
  // The tower sees a square, and letters bear only so much stretching.
  const width = Math.ceil(Math.max(used / 1.5, ...parts.map(({ width }) => width + LINE_HEIGHT)));
  const height = Math.ceil(Math.max(used + LINE_HEIGHT / 2, width / 1.5));
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  let top = Math.floor((height - used) / 2 + LINE_HEIGHT / 4);
  for (const part of parts) {
    const left = Math.floor((width - part.width) / 2);
    for (let y = 0; y < part.height; y++)
      data.set(part.data.subarray(y * part.width * 4, (y + 1) * part.width * 4), ((top + y) * width + left) * 4);
    top += part.height + LINE_HEIGHT / 2;
  }
  return { width, height, data };
}
