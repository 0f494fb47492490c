import { imageDimensionsFromStream } from "image-dimensions";
import { pictureFrom, rasterise } from "../../browser/canvas.ts";
import type { Picture } from "../../image/picture.ts";
import { failure } from "../../shared/failure.ts";
import { MAX_FILE_BYTES, MAX_FILE_PIXELS } from "../../shared/limits.ts";
import type { ShownSize } from "../../shared/protocol.ts";

export interface Encoded {
  blob: Blob;
  /** Where the bytes come from a second fetch, and might be another picture's. */
  shown?: ShownSize;
}

const ASPECT_TOLERANCE = 0.04;
const VECTOR_SIDE = 768;

export async function decode({ blob, shown }: Encoded): Promise<Picture> {
  // The browser gives up on a huge picture without saying why.
  const { width = 0, height = 0 } = (await imageDimensionsFromStream(blob.stream())) ?? {};
  if (blob.size > MAX_FILE_BYTES || width * height > MAX_FILE_PIXELS) throw failure("failTooLarge");
  const image = await header(blob).catch((error: unknown) => {
    throw failure(shown ? "failUnreachable" : "failBroken", error);
  });
  const size = { width: image.naturalWidth, height: image.naturalHeight };
  if (size.width * size.height > MAX_FILE_PIXELS) throw failure("failTooLarge");
  const isVector = blob.type === "image/svg+xml";
  if (shown && !fits(size, { ...shown, exact: shown.exact && !isVector })) throw failure("failUnreachable");
  try {
    if (!isVector) return { ...(await pictureFrom(blob)), animated: await isAnimated(blob) };
    const scale = VECTOR_SIDE / Math.max(size.width, size.height);
    return rasterise(image, { width: size.width * scale, height: size.height * scale });
  } catch (error) {
    throw failure("failBroken", error);
  }
}

function fits({ width, height }: Omit<ShownSize, "exact">, shown: ShownSize): boolean {
  if (shown.exact) return width === shown.width && height === shown.height;
  const tolerance = ASPECT_TOLERANCE + 1 / Math.min(shown.width, shown.height);
  return Math.abs(Math.log(width / height / (shown.width / shown.height))) <= tolerance;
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

/** A server may name the wrong type or none, which image elements forgive and this decoder does not. */
async function isAnimated(blob: Blob): Promise<boolean> {
  if (!/^image\/(?!jpeg)/.test(blob.type) || !(await ImageDecoder.isTypeSupported(blob.type))) return false;
  const decoder = new ImageDecoder({ data: await blob.arrayBuffer(), type: blob.type, preferAnimation: true });
  const frames = await decoder.tracks.ready.then(
    () => decoder.tracks.selectedTrack!.frameCount,
    () => 1,
  );
  decoder.close();
  return frames > 1;
}
