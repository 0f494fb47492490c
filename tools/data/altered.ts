/** Photos with what our data sets lack: a meme's lettering, and blur. */
import { escape } from "es-toolkit";
import sharp from "sharp";
import { wordsOf } from "../../src/english/words.ts";
import type { Picture } from "../../src/image/picture.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import type { Random } from "../../src/shared/random.ts";

const FONTS = ["Liberation Sans", "Liberation Serif", "Noto Sans", "DejaVu Sans", "DejaVu Serif"];
/** A generous letter width, in ems, so that a line fits in any of the fonts. */
const LETTER_WIDTH = 0.72;

/** Writes some words of `text` along the top, the bottom or both. */
export async function lettered(file: string, text: string, random: Random): Promise<Picture> {
  const { width, height } = await sharp(file).metadata();
  const words = random.shuffled(wordsOf(text));
  const [fill, stroke] = random.pick([
    ["white", "black"],
    ["white", "black"],
    ["white", "none"],
    ["yellow", "black"],
    ["black", "white"],
  ]);
  const [font, weight, capitals] = [random.pick(FONTS), random.pick(["bold", "bold", "normal"]), random.chance(0.6)];
  const lines = random.pick([[0.13], [0.94], [0.13, 0.94], [0.84, 0.95]]).map((place) => {
    const line = words.splice(0, random.integer(2, 6)).join(" ");
    const size = Math.min(0.12 * height, width / (LETTER_WIDTH * line.length));
    return `<text x="50%" y="${place * height}" font-size="${size}">${escape(capitals ? line.toUpperCase() : line)}</text>`;
  });
  const style = `font-family="${font}" font-weight="${weight}" fill="${fill}" stroke="${stroke}" text-anchor="middle"`;
  const input = Buffer.from(`<svg width="${width}" height="${height}" ${style}>${lines.join("")}</svg>`);
  return readPicture(await sharp(file).toColourspace("srgb").composite([{ input }]).jpeg().toBuffer());
}

/** Out of focus or shaken, over about `pixels`. */
export async function blurred(file: string, pixels: number, random: Random): Promise<Picture> {
  const width = 2 * Math.ceil(1.5 * pixels) + 1;
  const image = random.chance(0.6)
    ? sharp(file).blur(pixels)
    : sharp(file)
        .blur(Math.max(0.3, pixels / 6))
        .convolve({ width, height: 3, kernel: Array<number>(3 * width).fill(1) });
  return readPicture(await image.jpeg().toBuffer());
}
