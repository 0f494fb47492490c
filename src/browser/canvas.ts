/** Between encoded pictures and pixels, in a page or a worker. */
import { WHOLE, type Box } from "../image/geometry.ts";
import { JPEG_QUALITY, workingSize, type Picture } from "../image/picture.ts";

export function rasterise(
  image: CanvasImageSource,
  size: { width: number; height: number },
  backdrop = "white",
  [x1, y1, x2, y2]: Box = WHOLE,
): Picture {
  const { width, height } = workingSize(size.width * (x2 - x1), size.height * (y2 - y1));
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
  for (context.fillStyle of ["white", backdrop]) context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "medium";
  const [across, down] = [width / (x2 - x1), height / (y2 - y1)];
  context.drawImage(image, -x1 * across, -y1 * down, across, down);
  return { width, height, data: context.getImageData(0, 0, width, height).data };
}

export async function pictureFrom(blob: Blob, backdrop?: string, crop?: Box): Promise<Picture> {
  const bitmap = await createImageBitmap(blob);
  const picture = rasterise(bitmap, bitmap, backdrop, crop);
  bitmap.close();
  return picture;
}

export function jpegOf({ width, height, data }: Picture): Promise<Blob> {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d", { willReadFrequently: true })!.putImageData(new ImageData(data, width, height), 0, 0);
  return canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY / 100 });
}
