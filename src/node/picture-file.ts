import { stat } from "node:fs/promises";
import sharp from "sharp";
import { workingSize, type Picture } from "../image/picture.ts";
import { MAX_FILE_BYTES, MAX_FILE_PIXELS } from "../shared/limits.ts";

/** Decodes a file as a browser shows it on a white page. */
export async function readPicture(file: string | Buffer): Promise<Picture> {
  if (typeof file === "string" && (await stat(file)).size > MAX_FILE_BYTES) {
    throw new Error(`The file is larger than ${MAX_FILE_BYTES / 2 ** 20} MB`);
  }
  const image = sharp(file, { autoOrient: true, limitInputPixels: MAX_FILE_PIXELS, failOn: "error" });
  const { autoOrient: upright, pages = 1, delay } = await image.metadata();
  const { width, height } = workingSize(upright.width, upright.height);
  const pixels = await image
    .resize(width, height, { fit: "fill" })
    .flatten({ background: "white" })
    .toColourspace("srgb")
    .ensureAlpha()
    .raw()
    .toBuffer();
  return { width, height, data: new Uint8ClampedArray(pixels), animated: pages > 1 && Boolean(delay) };
}
