import { stat } from "node:fs/promises";
import sharp from "sharp";
import { flattened } from "../image/backdrop.ts";
import { workingSize, type Picture } from "../image/picture.ts";
import { MAX_FILE_BYTES, MAX_FILE_PIXELS } from "../shared/limits.ts";

/** Decodes a file as a browser shows it. */
export async function readPicture(file: string | Buffer): Promise<Picture> {
  if (typeof file === "string" && (await stat(file)).size > MAX_FILE_BYTES) {
    throw new Error(`The file is too large: over ${MAX_FILE_BYTES / 2 ** 20} MB`);
  }
  const image = sharp(file, { autoOrient: true, limitInputPixels: false, failOn: "error" });
  const { autoOrient: upright, pages = 1, delay } = await image.metadata();
  if (upright.width * upright.height > MAX_FILE_PIXELS) {
    throw new Error(`The picture is too large: over ${MAX_FILE_PIXELS / 1e6} megapixels`);
  }
  const { width, height } = workingSize(upright.width, upright.height);
  const pixels = await image
    .resize(width, height, { fit: "fill" })
    .toColourspace("srgb")
    .ensureAlpha()
    .raw()
    .toBuffer();
  return flattened({ width, height, data: new Uint8ClampedArray(pixels), animated: pages > 1 && Boolean(delay) });
}
