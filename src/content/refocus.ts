/** Brings Orca back to the reader's place after the popup, where the browser does not. */
import { delay } from "es-toolkit";
import { closedHost, focusedElement, IS_FIREFOX, isOurs } from "./dom.ts";
import { openModal } from "./layout.ts";
import { elementAt, focusOn, unnoticed } from "./place.ts";

/** Other screen readers leave the caret behind as they read, so going back to it would lose their place. */
const MAY_BE_ORCA = navigator.userAgent.includes("X11");
/** Firefox reports only the last of two quick moves. */
const DETOUR_MS = 400;
/** Orca ignores a move to an element that has gone by the time it looks. */
const LINGER_MS = 3000;

/**
 * Takes the focus away from the reader's place and back. A list in the popup puts Orca in its mode for forms, where
 * reading keys do nothing. Firefox takes Escape before the popup can leave that list, and Orca chooses its mode anew
 * only when the focus moves within the page. Both browsers also forget a frame that was read without the focus.
 */
export async function refocus(): Promise<void> {
  if (!MAY_BE_ORCA || (!IS_FIREFOX && document.hasFocus())) return;
  const selection = getSelection();
  // A frame that had the focus is not where the reader is, or this would run there.
  const focus = focusedElement()?.matches("iframe, frame") ? null : focusedElement();
  const isInUse = focus?.matches("select, :read-write") || document.querySelector(":active");
  if (!selection || isInUse || (focus && isOurs(focus))) return;
  const top = document.caretPositionFromPoint(0, 0);
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  const place =
    focus ?? (anchorNode ? elementAt(anchorNode, anchorOffset) : top && elementAt(top.offsetNode, top.offset));
  if (!(place instanceof HTMLElement)) return;

  const detour = Object.assign(closedHost(new Text(document.title)), { tabIndex: -1 });
  detour.style.cssText = "position:fixed;top:0;opacity:0;pointer-events:none";
  (openModal() ?? document.documentElement).append(detour);
  setTimeout(() => detour.remove(), LINGER_MS);
  await unnoticed(async () => {
    detour.focus({ preventScroll: true });
    await delay(DETOUR_MS);
    if (focusedElement() !== detour) return;
    focusOn(place, { focusVisible: Boolean(focus) });
    // The focus takes the caret to the start of its element.
    if (anchorNode && !focus) selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode!, focusOffset);
  });
}
