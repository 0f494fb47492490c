import { pictureFrom, rasterise } from "../../browser/canvas.ts";
import type { Box } from "../../image/geometry.ts";
import type { Picture } from "../../image/picture.ts";
import { failure } from "../../shared/failure.ts";
import { MAX_FILE_PIXELS } from "../../shared/limits.ts";

export interface Encoded {
  blob: Blob;
  backdrop: string;
  crop?: Box;
  /** The shape on screen, where the bytes come from a second fetch and might be another picture's. */
  aspect?: number;
}

const ASPECT_TOLERANCE = 0.04;
const VECTOR_SIDE = 768;

export async function decode({ blob, backdrop, crop, aspect }: Encoded): Promise<Picture> {
  const image = await header(blob).catch((error: unknown) => {
    throw failure(aspect ? "failUnreachable" : "failBroken", error);
  });
  const { naturalWidth: width, naturalHeight: height } = image;
  if (width * height > MAX_FILE_PIXELS) throw failure("failTooLarge");
  const tolerance = ASPECT_TOLERANCE + 1 / Math.min(width, height);
  if (aspect && Math.abs(Math.log(width / height / aspect)) > tolerance) throw failure("failUnreachable");
  try {
    if (blob.type !== "image/svg+xml")
      return { ...(await pictureFrom(blob, backdrop, crop)), animated: await isAnimated(blob) };
    const scale = VECTOR_SIDE / Math.max(width, height);
    return rasterise(image, { width: width * scale, height: height * scale }, backdrop);
  } catch (error) {
    throw failure("failBroken", error);
  }
}

/** An image element knows its size without decoding any pixels. */
function header(blob: Blob): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = URL.createObjectURL(blob);
  return new Promise<HTMLImageElement>((resolve, reject) => {
    image.onload = () => resolve(image);
    image.onerror = reject;
  }).finally(() => URL.revokeObjectURL(image.src));
}

async function isAnimated(blob: Blob): Promise<boolean> {
  if (blob.type === "image/jpeg" || !(await ImageDecoder.isTypeSupported(blob.type))) return false;
  const decoder = new ImageDecoder({ data: await blob.arrayBuffer(), type: blob.type, preferAnimation: true });
  // A server may name the wrong type, which image elements forgive.
  const frames = await decoder.tracks.ready.then(
    () => decoder.tracks.selectedTrack!.frameCount,
    () => 1,
  );
  decoder.close();
  return frames > 1;
}
