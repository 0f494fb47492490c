/** Sets blocks of text one under another, large and alone, since the captioner reads only a few dozen words at a look. */
import { median, sumBy } from "es-toolkit";
import { enclose, grown, inFractions } from "../../image/geometry.ts";
import { resize, type Picture } from "../../image/picture.ts";
import { pasted } from "../../image/sheet.ts";
import { heightOf, pictureOf, widthOf, type Grey } from "./grey.ts";
import type { Line } from "./word.ts";

const LINE_HEIGHT = 32;
const MARGIN = 0.3;

export function sheetOf(page: Grey, blocks: Line[][]): Picture {
  const source = pictureOf(page);
  const parts = blocks.map((lines) => {
    const height = median(lines.map(({ height }) => height));
    const box = enclose(lines.map(({ box }) => box));
    const part = inFractions(grown(box, MARGIN * height), page);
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
  let next = Math.floor((height - used) / 2 + LINE_HEIGHT / 4);
  const cuttings = parts.map((picture) => {
    const top = next;
    next += picture.height + LINE_HEIGHT / 2;
    return { picture, left: Math.floor((width - picture.width) / 2), top };
  });
  return pasted(width, height, cuttings);
}
