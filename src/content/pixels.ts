/** Gets a picture's bytes in the least intrusive way, and finds out whether the page could read them too. */
import { fetchPicture } from "../browser/body.ts";
import { workingSize } from "../image/picture.ts";
import { codeOf, failure } from "../shared/failure.ts";
import { MAX_FILE_PIXELS } from "../shared/limits.ts";
import type { PictureSource } from "../shared/protocol.ts";
import { IS_FIREFOX } from "./dom.ts";

type Drawable = HTMLImageElement | HTMLVideoElement | HTMLCanvasElement;

const LOAD_MS = 10_000;
const originsWithoutCors = new Set<string>();

export async function pixelsOf(element: Element, url: string): Promise<PictureSource> {
  const image = await drawableOf(element, url);
  const { width, height } = sizeOf(image);
  if (width * height > MAX_FILE_PIXELS) throw failure("failTooLarge");
  const { origin, protocol } = new URL(url);
  const inline = protocol === "data:" || protocol === "blob:";
  const fetched = (init: RequestInit): Promise<Blob | undefined> =>
    fetchPicture(url, init).catch((error: unknown) =>
      codeOf(error) === "failTooLarge" ? Promise.reject(error) : undefined,
    );

  // The file itself is decoded off the page's thread, and shows whether it is animated, or why the browser could not
  // show it. This never reaches the network.
  const own = image instanceof HTMLImageElement && (inline || origin === location.origin);
  const file = own && (await fetched(inline ? {} : { cache: "only-if-cached", mode: "same-origin" }));
  if (file) return { blob: file };
  if (!width) throw failure("failBroken");

  const mayDraw = IS_FIREFOX || own || image.crossOrigin !== null || image instanceof HTMLVideoElement;
  const drawn = mayDraw && (await drawnFrom(image, url));
  if (drawn) return drawn;
  if (IS_FIREFOX || image instanceof HTMLVideoElement) throw failure("failUnreachable");

  const shown = { width, height, exact: !image.srcset && !image.closest("picture") };
  const referrerPolicy = image.referrerPolicy as ReferrerPolicy;
  const shared =
    !originsWithoutCors.has(origin) && (await fetched({ credentials: "omit", cache: "force-cache", referrerPolicy }));
  if (shared) return { blob: shared, shown };
  originsWithoutCors.add(origin);
  return { url, shown };
}

/** Backgrounds, posters and SVG images are loaded again as images, under the page's own rules. */
async function drawableOf(element: Element, url: string): Promise<HTMLImageElement | HTMLVideoElement> {
  if (element instanceof HTMLImageElement || (element instanceof HTMLVideoElement && !element.poster)) return element;
  return loaded(Object.assign(new Image(), { src: url }));
}

/** A lazy image is made to load, wherever it is. */
export async function loaded(image: HTMLImageElement): Promise<HTMLImageElement> {
  if (image.complete) return image;
  const isLazy = image.loading === "lazy";
  if (isLazy) image.loading = "eager";
  await new Promise((settle) => {
    for (const type of ["load", "error"]) image.addEventListener(type, settle, { once: true });
    setTimeout(settle, LOAD_MS);
  });
  if (isLazy) image.loading = "lazy";
  return image;
}

function sizeOf(image: Drawable): { width: number; height: number } {
  if (image instanceof HTMLVideoElement) return { width: image.videoWidth, height: image.videoHeight };
  return image instanceof HTMLImageElement ? { width: image.naturalWidth, height: image.naturalHeight } : image;
}

/**
 * Nothing where we may not read it. An offscreen canvas has the page's rights in both browsers, and so is the test of
 * what the page may know: no attribute is, since the page can set one later. Firefox gives an ordinary canvas ours.
 */
export async function drawnFrom(image: Drawable, address: string): Promise<PictureSource | undefined> {
  const size = sizeOf(image);
  const { width, height } = workingSize(size.width, size.height);
  const draw = (context: CanvasDrawImage & CanvasImageSmoothing): void => {
    context.imageSmoothingQuality = "medium";
    context.drawImage(image, 0, 0, width, height);
  };
  try {
    const canvas = new OffscreenCanvas(width, height);
    draw(canvas.getContext("2d")!);
    return { blob: await canvas.convertToBlob() };
  } catch {
    if (!IS_FIREFOX) return undefined;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const blob = await new Promise<Blob | null>((encoded) => {
      draw(canvas.getContext("2d")!);
      canvas.toBlob(encoded);
    }).catch(() => null);
    return blob ? { blob, secret: address } : undefined;
  }
}
