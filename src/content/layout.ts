/** Where things are on the screen. */
import { once } from "es-toolkit";
import { lineage } from "./dom.ts";

export function overlapOf(a: DOMRect, b: DOMRect): DOMRect {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return new DOMRect(
    left,
    top,
    Math.max(0, Math.min(a.right, b.right) - left),
    Math.max(0, Math.min(a.bottom, b.bottom) - top),
  );
}

export const areaOf = ({ width, height }: DOMRect): number => width * height;

export const sharedArea = (a: DOMRect, b: DOMRect): number => areaOf(overlapOf(a, b));

/** The part of an element that neither the window nor a box that scrolls it cuts off. */
export function visibleRect(element: Element): DOMRect {
  const { innerWidth, innerHeight } = element.ownerDocument.defaultView!;
  let rect = overlapOf(element.getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight));
  for (const item of lineage(element)) {
    if (!areaOf(rect) || item.matches("body, html")) break;
    const { overflow, position, display } = getComputedStyle(item);
    if (overflow !== "visible" && !["inline", "contents"].includes(display))
      rect = overlapOf(rect, item.getBoundingClientRect());
    if (position === "fixed") break;
  }
  return rect;
}

export const screenShare = (element: Element): number => areaOf(visibleRect(element)) / (innerWidth * innerHeight);

/** The dialog that shuts out the rest of the page. Sites keep hidden ones, and call a chat box in the corner a dialog too. */
export function openModal(): Element | undefined {
  const isOpen = (dialog: Element): boolean =>
    dialog.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    screenShare(dialog) > (dialog.matches(':modal, [aria-modal="true"]') ? 0 : 0.5);
  return [...document.querySelectorAll('dialog:modal, [aria-modal="true"], [role="dialog"]')].findLast(isOpen);
}

/** Frames stop in a hidden tab, and in a frame that is out of view. */
const FRAME_WAIT_MS = 100;

/** Measuring lays the page out. Just before a frame, the browser was about to do that anyway. */
export function beforeNextFrame(work: () => void): void {
  const run = once(work);
  requestAnimationFrame(run);
  setTimeout(run, FRAME_WAIT_MS);
}
