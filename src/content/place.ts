/** The signs of where the reader is in this frame, and when each was given. */
import { orderBy } from "es-toolkit";
import { CONTROL, focusedElement, isInEditor, isOurs, lineage } from "./dom.ts";
import { areaOf, screenShare } from "./layout.ts";
import type { PictureElement } from "./picture-element.ts";

export interface Place {
  kind: "pointer" | "attachment" | "focus" | "selection";
  element: Element;
  at: number;
  /** Where in the element a click fell. */
  offset?: { x: number; y: number };
}

/** A click moves the focus, and both move the selection, a moment before or after. */
const LEAD_MS: Record<Place["kind"], number> = { pointer: 300, attachment: 300, focus: 150, selection: 0 };

const places = new Map<Place["kind"], Place>();
let selectedAt = 1;

export function notePlace(kind: Place["kind"], element: Element, offset?: Place["offset"]): void {
  places.set(kind, { kind, element, offset, at: Date.now() + LEAD_MS[kind] });
}

export function watchPlaces(signal: AbortSignal): void {
  const options = { capture: true, passive: true, signal };
  const focus = focusedElement();
  if (focus) notePlace("focus", focus);
  const pointed = (event: MouseEvent): void => {
    const target = event.composedPath()[0];
    if (!event.isTrusted || !(target instanceof Element) || isOurs(target)) return;
    const byMouse = event.detail > 0 || event.button === 2;
    // The menu key lands on the focus, wherever the reading cursor is.
    if (!byMouse && event.type === "contextmenu" && target === (focusedElement() ?? document.body)) return;
    const { x, y } = target.getBoundingClientRect();
    notePlace("pointer", target, byMouse ? { x: event.clientX - x, y: event.clientY - y } : undefined);
  };
  addEventListener("click", pointed, options);
  addEventListener("contextmenu", pointed, options);
  const focused = (): void => {
    const element = focusedElement();
    // The focus also comes back when a menu or another window closes, and the reader has not moved.
    if (element && !isOurs(element) && element !== places.get("focus")?.element) notePlace("focus", element);
  };
  addEventListener("focusin", focused, options);
  document.addEventListener("selectionchange", () => (selectedAt = Date.now()), options);
}

/** The latest first. */
export function latestPlaces(): Place[] {
  const { anchorNode, anchorOffset = 0 } = getSelection() ?? {};
  const node = anchorNode?.childNodes[anchorOffset] ?? anchorNode;
  const element = node instanceof Element ? node : node?.parentElement;
  const selected: Place[] = element && !isOurs(element) ? [{ kind: "selection", element, at: selectedAt }] : [];
  return orderBy([...places.values(), ...selected], ["at"], ["desc"]);
}

export const placeOnScreen = (): Place | undefined =>
  latestPlaces().find(({ element }) => !element.matches("body, html") && screenShare(element));

/** It stays known while our panel has the focus. */
export const lastFocused = (): Element | undefined => places.get("focus")?.element;

/** Puts the focus on a picture, which takes a screen reader's cursor there too. */
export function moveTo(picture: PictureElement): void {
  const control = lineage(picture).find((item) => item.matches(CONTROL));
  const isItsOwn = control && areaOf(control.getBoundingClientRect()) < 2 * areaOf(picture.getBoundingClientRect());
  const editor = lineage(picture).findLast((item) => (item as HTMLElement).isContentEditable);
  picture.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  focusOn((editor ?? (isItsOwn ? control : picture)) as PictureElement);
  notePlace("pointer", picture);
}

/** Also for an element that takes no focus of itself. */
function focusOn(target: PictureElement): void {
  if (target.tabIndex < 0 && !target.hasAttribute("tabindex") && !isInEditor(target)) {
    target.tabIndex = -1;
    const leave = (): void => {
      if (focusedElement() === target) return;
      target.removeAttribute("tabindex");
      target.removeEventListener("blur", leave);
    };
    target.addEventListener("blur", leave);
  }
  target.focus({ preventScroll: true });
}
