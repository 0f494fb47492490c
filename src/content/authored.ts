/** Our changes to a page's attributes, kept so that we can tell the page's values from ours, and put them back. */
export const HOST_ID = "altogether-";

const overrides = new WeakMap<Element, Map<string, { original: string | null; written: string }>>();

/** Descriptions that an earlier version of us left, or that the page copied along with an element. */
const LEFT_OVER = /^(Appears to be|AI): /;

export function authoredAttribute(element: Element, name: string): string | null {
  const [current, override] = [element.getAttribute(name), overrides.get(element)?.get(name)];
  if (override && current === override.written) return override.original;
  return current && LEFT_OVER.test(current) && element.getAttribute("aria-labelledby")?.includes(HOST_ID)
    ? null
    : current;
}

export function override(element: Element, name: string, written: string): void {
  const original = authoredAttribute(element, name);
  if (!overrides.has(element)) overrides.set(element, new Map());
  overrides.get(element)!.set(name, { original, written });
  element.setAttribute(name, written);
}

/** Whatever the page has written since stays. */
export function restore(element: Element): void {
  for (const [name, { original, written }] of overrides.get(element) ?? []) {
    if (element.getAttribute(name) !== written) continue;
    if (original === null) element.removeAttribute(name);
    else element.setAttribute(name, original);
  }
  overrides.delete(element);
}

export const idsIn = (element: Element, attribute: string): string[] =>
  element.getAttribute(attribute)?.match(/\S+/g) ?? [];

/** The name that the page gives by aria-labelledby or aria-label. */
export function authoredLabel(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = idsIn(element, "aria-labelledby");
  const labels = ids.length ? ids.map((id) => root.getElementById(id)) : (element.ariaLabelledByElements ?? []);
  const referenced = labels.map((label) => label?.ariaLabel ?? label?.textContent ?? "").join(" ");
  return referenced.trim() || (element.ariaLabel?.trim() ?? "");
}
