/** Walking the page as it is rendered: across slots and shadow roots. */

export const IS_FIREFOX = !chrome.dom;

function parentOf(element: Element): Element | null {
  return element.assignedSlot ?? element.parentElement ?? (element.getRootNode() as Partial<ShadowRoot>).host ?? null;
}

/** The element and its ancestors, nearest first. */
export function lineage(element: Element): Element[] {
  const line: Element[] = [];
  for (let current: Element | null = element; current; current = parentOf(current)) line.push(current);
  return line;
}

const MAY_HOST = /-|^(div|span|p|article|section|aside|main|header|footer|nav|blockquote|body)$/;

/** Extensions may enter closed roots too. */
export function shadowOf(element: Element): ShadowRoot | null {
  if (element.shadowRoot || !MAY_HOST.test(element.localName) || !(element instanceof HTMLElement))
    return element.shadowRoot;
  const firefox = element as { openOrClosedShadowRoot?: ShadowRoot | null };
  return IS_FIREFOX ? (firefox.openOrClosedShadowRoot ?? null) : chrome.dom.openOrClosedShadowRoot(element);
}

export function focusedElement(): Element | null {
  let element = document.activeElement;
  while (element && !isOurs(element) && shadowOf(element)?.activeElement) element = shadowOf(element)!.activeElement;
  return element === document.body ? null : element;
}

/** The next or previous element that is the page's own. */
export function siblingOf(element: Element, side: "nextElementSibling" | "previousElementSibling"): Element | null {
  const sibling = element[side];
  return sibling && isOurs(sibling) ? siblingOf(sibling, side) : sibling;
}

export const follows = (element: Element, other: Element): boolean =>
  Boolean(other.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);

export const CONTROL = 'a[href], button, summary, [role="button"], [role="link"]';

/** Whatever we wrote there would be saved, or sent, with what the user writes. */
export const isInEditor = (element: Element): boolean =>
  lineage(element).some((item) => (item as HTMLElement).isContentEditable);

export function isInLiveRegion(element: Element): boolean {
  const region = lineage(element)
    .slice(1)
    .find((item) =>
      item.matches('[aria-live]:not([aria-live="off"]), output, [role="log"], [role="status"], [role="alert"]'),
    );
  return Boolean(region) && region!.ariaLive !== "off";
}

/** Marks the elements that we add to a page. */
export const OURS = "data-altogether";

export const isOurs = (element: Element): boolean => element.hasAttribute(OURS);

/** A plain element, since a page could define a custom one and reach its shadow root through ElementInternals. */
export function closedHost(...content: Node[]): HTMLElement {
  const host = document.createElement("span");
  host.setAttribute(OURS, "");
  host.attachShadow({ mode: "closed" }).append(...content);
  return host;
}
