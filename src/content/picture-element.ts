/** The ways in which a page shows a picture. */
export type PictureElement = HTMLElement | SVGElement;

const FILES = 'img, video, image, input[type="image"]';
/** What these show can change at any moment without a sign, so a name would soon be wrong. */
const ON_REQUEST = "canvas, object, embed";
/** A style sheet may paint any element. Asking each would be slow, so only those are asked that nothing else could name. */
const MAY_BE_PAINTED = ["", " > *", " > * > *"].map((path) => `:is(a[href], button)${path}:empty:not(svg, svg *)`);

export const PICTURE_SELECTOR = [FILES, ON_REQUEST, '[role="img"]:not(svg), [style*="url("]', ...MAY_BE_PAINTED].join();

/** The address of what the element shows now; empty while there is none. */
export function addressOf(element: Element): string {
  // Just after its source changes, an image still reports the old one.
  if (element instanceof HTMLImageElement) return element.complete ? element.currentSrc || element.src : "";
  if (element instanceof HTMLVideoElement) return element.poster || (element.readyState >= 2 ? element.currentSrc : "");
  if (element instanceof HTMLInputElement) return element.src;
  if (element instanceof SVGImageElement) return URL.parse(element.href.baseVal, element.baseURI)?.href ?? "";
  if (isOnRequest(element)) return "";
  return /url\("(.+?)"\)/.exec(getComputedStyle(element).backgroundImage)?.[1].replace(/\\(.)/g, "$1") ?? "";
}

export const isOnRequest = (element: Element): boolean => element.matches(ON_REQUEST);

export const isPainted = (element: Element): boolean => !element.matches(FILES) && !isOnRequest(element);

/** Whether a request is about what it shows at this moment. */
export const isChanging = (element: Element): boolean =>
  isOnRequest(element) || (element instanceof HTMLVideoElement && element.currentTime > 0);

/** A tiny or blank picture that holds the place of one still to come. */
export function isStandIn(element: Element): boolean {
  if (element instanceof HTMLCanvasElement) return Math.max(element.width, element.height) <= 64;
  if (!(element instanceof HTMLImageElement) || !element.complete) return false;
  const { naturalWidth: width, naturalHeight: height, currentSrc, src, dataset } = element;
  const awaited = currentSrc.startsWith("data:") && Boolean(dataset.src ?? dataset.lazySrc) && dataset.src !== src;
  return !(currentSrc || src) || awaited || (width > 0 && Math.max(width, height) <= 32);
}
