/** The ways in which a page shows a picture. */
export type PictureElement = HTMLElement | SVGElement;

export const PICTURE_SELECTOR = 'img, video, image, [role="img"]:not(svg), [style*="url("]';

/** The address of what the element shows now; empty while there is none. */
export function addressOf(element: Element): string {
  // Just after its source changes, an image still reports the old one.
  if (element instanceof HTMLImageElement) return element.complete ? element.currentSrc || element.src : "";
  if (element instanceof HTMLVideoElement) return element.poster || (element.readyState >= 2 ? element.currentSrc : "");
  if (element instanceof SVGImageElement) return URL.parse(element.href.baseVal, element.baseURI)?.href ?? "";
  return /url\("(.+?)"\)/.exec(getComputedStyle(element).backgroundImage)?.[1].replace(/\\(.)/g, "$1") ?? "";
}

export const isPainted = (element: Element): boolean => !element.matches("img, video, image");

/** A tiny or blank file that holds the place of one still to come. */
export function isStandIn(element: Element): boolean {
  if (!(element instanceof HTMLImageElement) || !element.complete) return false;
  const { naturalWidth: width, naturalHeight: height, currentSrc, src, dataset } = element;
  const awaited = currentSrc.startsWith("data:") && Boolean(dataset.src ?? dataset.lazySrc) && dataset.src !== src;
  return !(currentSrc || src) || awaited || (width > 0 && Math.max(width, height) <= 32);
}
