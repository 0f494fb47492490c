/** The signs of where the reader is in this frame, and when each was given. */
import { delay, orderBy } from "es-toolkit";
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
let isOurMove = false;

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
    if (!element || isOurs(element) || isOurMove || element === places.get("focus")?.element) return;
    notePlace("focus", element);
  };
  addEventListener("focusin", focused, options);
  document.addEventListener("selectionchange", () => isOurMove || (selectedAt = Date.now()), options);
}

/** For moves of the focus and the caret that say nothing new about the reader. */
export async function unnoticed(move: () => Promise<void>): Promise<void> {
  isOurMove = true;
  // A change of selection is reported a task later.
  await move().finally(() => delay(0).then(() => (isOurMove = false)));
}

/** The element at a position of the caret. */
export function elementAt(parent: Node, offset: number): Element | null {
  const node = parent.childNodes[offset] ?? parent;
  return node instanceof Element ? node : node.parentElement;
}

/** The latest first. */
export function latestPlaces(): Place[] {
  const { anchorNode, anchorOffset = 0 } = getSelection() ?? {};
  const element = anchorNode && elementAt(anchorNode, anchorOffset);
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
export function focusOn(target: PictureElement, options?: FocusOptions): void {
  if (target.tabIndex < 0 && !target.hasAttribute("tabindex") && !isInEditor(target)) {
    target.tabIndex = -1;
    const leave = (): void => {
      if (focusedElement() === target) return;
      target.removeAttribute("tabindex");
      target.removeEventListener("blur", leave);
    };
    target.addEventListener("blur", leave);
  }
  target.focus({ ...options, preventScroll: true });
}
