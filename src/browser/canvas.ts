/** Between encoded pictures and pixels, in a page or a worker. */
import { flattened } from "../image/backdrop.ts";
import { JPEG_QUALITY, workingSize, type Picture } from "../image/picture.ts";

export function rasterise(image: CanvasImageSource, size: { width: number; height: number }): Picture {
  const { width, height } = workingSize(size.width, size.height);
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
  context.imageSmoothingQuality = "medium";
  context.drawImage(image, 0, 0, width, height);
  return flattened({ width, height, data: context.getImageData(0, 0, width, height).data });
}

export async function pictureFrom(blob: Blob): Promise<Picture> {
  const bitmap = await createImageBitmap(blob);
  const picture = rasterise(bitmap, bitmap);
  bitmap.close();
  return picture;
}

export function jpegOf({ width, height, data }: Picture): Promise<Blob> {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d", { willReadFrequently: true })!.putImageData(new ImageData(data, width, height), 0, 0);
  return canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY / 100 });
}
