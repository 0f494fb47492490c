/** Walking the page as it is rendered: across slots and shadow roots. */
function parentOf(element: Element): Element | null {
  return element.assignedSlot ?? element.parentElement ?? (element.getRootNode() as Partial<ShadowRoot>).host ?? null;
}

/** The element and its ancestors, nearest first. */
export function lineage(element: Element): Element[] {
  const line: Element[] = [];
  for (let current: Element | null = element; current; current = parentOf(current)) line.push(current);
  return line;
}

/** Extensions may enter closed roots too. Asking is slow, so only custom elements are asked. */
export function shadowOf(element: Element): ShadowRoot | null {
  if (element.shadowRoot || !element.localName.includes("-") || !(element instanceof HTMLElement))
    return element.shadowRoot;
  const firefox = element as { openOrClosedShadowRoot?: ShadowRoot | null };
  return chrome.dom ? chrome.dom.openOrClosedShadowRoot(element) : (firefox.openOrClosedShadowRoot ?? null);
}

export function focusedElement(): Element | null {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)!.activeElement;
  return element === document.body ? null : element;
}

export function sharedArea(a: DOMRect, b: DOMRect): number {
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  return Math.max(0, across) * Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
}

export const viewport = (): DOMRect => new DOMRect(0, 0, innerWidth, innerHeight);

/** Marks the elements that we add to a page. */
export const OURS = "data-altogether";

/** A plain element, since a page could define a custom one and reach its shadow root through ElementInternals. */
export function closedHost(...content: Node[]): HTMLElement {
  const host = document.createElement("span");
  host.setAttribute(OURS, "");
  host.attachShadow({ mode: "closed" }).append(...content);
  return host;
}
