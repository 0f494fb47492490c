/** Pixels from the screen, for pictures whose file cannot be had or trusted. */
import { sumBy } from "es-toolkit";
import { call } from "../browser/messages.ts";
import { clip } from "../image/geometry.ts";
import { JPEG_QUALITY } from "../image/picture.ts";
import { failure } from "../shared/failure.ts";
import type { PictureSource, ScreenSample } from "../shared/protocol.ts";
import { areaOf, overlapOf, visibleRect } from "./layout.ts";

/** Shares of a picture that must be in view: to describe it unasked, and to compare it with a file. */
const IN_VIEW = { whole: 0.9, part: 0.25 };
/** The page may move between measuring it and the shot. */
const ATTEMPTS = 3;

/** Only Chromium can tell that nothing lies over an element, and only it needs to. */
const WATCH = { trackVisibility: true, delay: 100, threshold: Object.values(IN_VIEW) };
const plainShare = (entry: IntersectionObserverEntry & { isVisible?: boolean }): number =>
  entry.isVisible ? entry.intersectionRatio : 0;

/** Calls back when an element that it observes comes into plain view, and says whether all of it has. */
export const plainViewObserver = (onSeen: (element: Element, whole: boolean) => void): IntersectionObserver =>
  new IntersectionObserver((entries) => {
    for (const entry of entries)
      if (plainShare(entry) >= IN_VIEW.part) onSeen(entry.target, plainShare(entry) >= IN_VIEW.whole);
  }, WATCH);

/** Unasked, we look only where nothing covers the picture, or the page could have us compare or describe something else. */
function isInPlainView(element: Element, share: number): Promise<boolean> {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(([entry]) => {
      observer.disconnect();
      resolve(plainShare(entry) >= share);
    }, WATCH);
    observer.observe(element);
  });
}

export async function screenshotOf(element: Element, asked: boolean): Promise<PictureSource> {
  if (asked) element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { blob } = await shoot(element, asked ? undefined : IN_VIEW.whole);
  // Anything may show through, so no two shots may be found equal.
  return { blob, secret: crypto.getRandomValues(new Uint32Array(4)).join() };
}

/** Nothing where it is not in plain view, or where we cannot tell which part of its file shows. */
export async function sampleOf(element: Element): Promise<ScreenSample | undefined> {
  if (!(element instanceof HTMLImageElement)) return undefined;
  const { objectFit, objectPosition } = getComputedStyle(element);
  if (objectFit !== "fill" && (objectPosition !== "50% 50%" || !["cover", "contain"].includes(objectFit)))
    return undefined;
  return shoot(element, IN_VIEW.part, fileRect).catch(() => undefined);
}

/** Where the whole of an image's file would lie. */
function fileRect(element: Element): DOMRect {
  const { naturalWidth, naturalHeight } = element as HTMLImageElement;
  const [outer, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
  const [left, top, right, bottom] = ["left", "top", "right", "bottom"].map((side) =>
    sumBy([`border-${side}-width`, `padding-${side}`], (name) => parseFloat(style.getPropertyValue(name))),
  );
  const box = new DOMRect(outer.x + left, outer.y + top, outer.width - left - right, outer.height - top - bottom);
  const { objectFit } = style;
  if (objectFit === "fill") return box;
  const scale = (objectFit === "cover" ? Math.max : Math.min)(box.width / naturalWidth, box.height / naturalHeight);
  const [width, height] = [scale * naturalWidth, scale * naturalHeight];
  return new DOMRect(box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height);
}

async function shoot(
  element: Element,
  plainly?: number,
  rectOf = (item: Element): DOMRect => item.getBoundingClientRect(),
): Promise<ScreenSample> {
  const mayLook = async (): Promise<boolean> => !plainly || isInPlainView(element, plainly);
  for (let attempt = 0; attempt < ATTEMPTS && (await mayLook()); attempt++) {
    const place = placeInTab(element, rectOf(element));
    if (!areaOf(place.visible)) break;
    const shot = await call("background", "capture");
    const unmoved = JSON.stringify(place) === JSON.stringify(placeInTab(element, rectOf(element)));
    if (!unmoved || !(await mayLook())) continue;
    const { whole, visible } = place;
    const [x, y] = [(visible.x - whole.x) / whole.width, (visible.y - whole.y) / whole.height];
    const part = clip([x, y, x + visible.width / whole.width, y + visible.height / whole.height]);
    return { blob: await cut(shot, visible), part };
  }
  throw failure("failUnreachable");
}

/** A frame knows where it lies only within frames of its own origin. */
function placeInTab(element: Element, whole: DOMRect): Record<"whole" | "visible", DOMRect> {
  let visible = overlapOf(whole, visibleRect(element));
  for (let view: Window = window; view !== top; view = view.parent) {
    const frame = view.frameElement;
    if (!frame) throw failure("failUnreachable");
    const { x, y } = frame.getBoundingClientRect();
    const moved = (rect: DOMRect): DOMRect =>
      new DOMRect(rect.x + x + frame.clientLeft, rect.y + y + frame.clientTop, rect.width, rect.height);
    [whole, visible] = [moved(whole), overlapOf(moved(visible), visibleRect(frame))];
  }
  // A pinch zoom shows only a part of the window.
  const { offsetLeft, offsetTop, width, height } = top!.visualViewport!;
  return { whole, visible: overlapOf(visible, new DOMRect(offsetLeft, offsetTop, width, height)) };
}

async function cut(dataUrl: string, rect: DOMRect): Promise<Blob> {
  const screen = await createImageBitmap(await (await fetch(dataUrl)).blob());
  const { offsetLeft, offsetTop, scale: zoom } = top!.visualViewport!;
  const scale = (zoom * screen.width) / top!.innerWidth;
  const canvas = new OffscreenCanvas(Math.ceil(rect.width * scale), Math.ceil(rect.height * scale));
  canvas.getContext("2d")!.drawImage(screen, (offsetLeft - rect.x) * scale, (offsetTop - rect.y) * scale);
  screen.close();
  return canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY / 100 });
}
