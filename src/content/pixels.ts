/** Gets a picture's bytes in the least intrusive way, and finds out whether the page could read them too. */
import { fetchPicture } from "../browser/body.ts";
import { call } from "../browser/messages.ts";
import { clip } from "../image/geometry.ts";
import { workingSize } from "../image/picture.ts";
import { codeOf, failure } from "../shared/failure.ts";
import { MAX_FILE_PIXELS } from "../shared/limits.ts";
import type { PictureSource } from "../shared/protocol.ts";
import { lineage } from "./dom.ts";

export interface Pixels {
  source: PictureSource;
  pageMayRead: boolean;
}

type Drawable = HTMLImageElement | HTMLVideoElement;

/** Firefox lets our canvas read any image, so there a clean canvas says nothing about the page's. */
const CANVAS_IS_PRIVILEGED = !chrome.dom;
const LOAD_MS = 10_000;
const originsWithoutCors = new Set<string>();

export async function pixelsOf(element: Element, url: string): Promise<Pixels> {
  const image = await drawableOf(element, url);
  const [width, height] =
    "videoWidth" in image ? [image.videoWidth, image.videoHeight] : [image.naturalWidth, image.naturalHeight];
  if (!width) throw failure("failBroken");
  if (width * height > MAX_FILE_PIXELS) throw failure("failTooLarge");
  const backdrop = backdropOf(element);
  const { origin, protocol } = new URL(url);
  const inline = protocol === "data:" || protocol === "blob:";
  const fetched = (init: RequestInit): Promise<Blob | undefined> =>
    fetchPicture(url, init).catch((error: unknown) =>
      codeOf(error) === "failTooLarge" ? Promise.reject(error) : undefined,
    );

  // The file itself is decoded off the page's thread, and shows whether it is animated. This never reaches the network.
  const own = image instanceof HTMLImageElement && (inline || origin === location.origin);
  const file = own && (await fetched(inline ? {} : { cache: "only-if-cached", mode: "same-origin" }));
  if (file) return { source: { blob: file, backdrop }, pageMayRead: true };

  const approved = inline || image.crossOrigin !== null;
  const drawn = (approved || origin === location.origin || CANVAS_IS_PRIVILEGED) && (await draw(image, width, height));
  if (drawn) return { source: { blob: drawn, backdrop }, pageMayRead: approved || !CANVAS_IS_PRIVILEGED };
  if (image instanceof HTMLVideoElement) throw failure("failUnreachable");

  const aspect = width / height;
  const shared = !originsWithoutCors.has(origin) && (await fetched({ credentials: "omit", cache: "force-cache" }));
  if (shared) return { source: { blob: shared, backdrop, aspect }, pageMayRead: true };
  originsWithoutCors.add(origin);
  return { source: { url, aspect, backdrop }, pageMayRead: false };
}

/** Backgrounds, posters and SVG images are loaded again as images, under the page's own rules. */
async function drawableOf(element: Element, url: string): Promise<Drawable> {
  if (element instanceof HTMLImageElement || (element instanceof HTMLVideoElement && !element.poster)) return element;
  const image = Object.assign(new Image(), { src: url });
  await new Promise((settle) => {
    image.onload = image.onerror = settle;
    setTimeout(settle, LOAD_MS);
  });
  return image;
}

/** Nothing where the image taints the canvas. */
async function draw(image: Drawable, fullWidth: number, fullHeight: number): Promise<Blob | undefined> {
  const { width, height } = workingSize(fullWidth, fullHeight);
  const context = new OffscreenCanvas(width, height).getContext("2d")!;
  context.imageSmoothingQuality = "medium";
  context.drawImage(image, 0, 0, width, height);
  return context.canvas.convertToBlob({ type: "image/png" }).catch(() => undefined);
}

function backdropOf(element: Element): string {
  const colours = lineage(element).map((item) => getComputedStyle(item).backgroundColor);
  const scheme = getComputedStyle(document.documentElement).colorScheme;
  const dark =
    scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  return colours.find((colour) => !/^rgba|\//.test(colour)) ?? (dark ? "#121212" : "white");
}

/** A crop of the visible tab, for a picture whose file cannot be had. Only the top frame knows where it is. */
export async function screenshotOf(
  element: Element,
  uncover: <Result>(work: () => Promise<Result>) => Promise<Result>,
): Promise<Pixels> {
  if (window !== top) throw failure("failUnreachable");
  element.scrollIntoView({ block: "nearest", behavior: "instant" });
  const shot = await uncover(() => call("background", "capture"));
  const { left, top: upper, right, bottom } = element.getBoundingClientRect();
  const crop = clip([left / innerWidth, upper / innerHeight, right / innerWidth, bottom / innerHeight]);
  return { source: { blob: await (await fetch(shot)).blob(), crop, backdrop: "white" }, pageMayRead: false };
}
