/** Our changes to a page's attributes, kept so that we can tell the page's values from ours, and put them back. */
import QuickLRU from "quick-lru";
import { t } from "../browser/strings.ts";

export const HOST_ID = "altogether-";

const overrides = new WeakMap<Element, Map<string, { original: string | null; written: string }>>();

/** The descriptions that we have put where the page can read them. A lightbox copies them to its own elements. */
export const published = new QuickLRU<string, true>({ maxSize: 500 });
const MARKERS = [t("marker"), t("shortMarker")];

export function withoutOurWords(text: string): string {
  if (!MARKERS.some((marker) => text.includes(marker))) return text;
  const copied = [...published.keys()].filter((words) => text.includes(words)).sort((a, b) => b.length - a.length);
  return copied.reduce((rest, words) => rest.replace(words, "").trim(), text);
}

export function authoredAttribute(element: Element, name: string): string | null {
  const [current, override] = [element.getAttribute(name), overrides.get(element)?.get(name)];
  return override && current === override.written ? override.original : current && withoutOurWords(current);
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

export function setIds(element: Element, attribute: string, ids: string[]): void {
  if (ids.length) element.setAttribute(attribute, ids.join(" "));
  else element.removeAttribute(attribute);
}

/** Takes out what came with a copy of an element that we had named. */
export function removeCopiedLabel(element: Element): void {
  const ids = idsIn(element, "aria-labelledby");
  const authored = ids.filter((id) => !id.startsWith(HOST_ID));
  if (authored.length < ids.length) setIds(element, "aria-labelledby", authored);
  const alt = authoredAttribute(element, "alt");
  if (alt !== null && alt !== element.getAttribute("alt")) element.setAttribute("alt", alt);
}

/** The name that the page gives by aria-labelledby or aria-label. */
export function authoredLabel(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = idsIn(element, "aria-labelledby");
  const labels = ids.length ? ids.map((id) => root.getElementById(id)) : (element.ariaLabelledByElements ?? []);
  const referenced = labels.map((label) => label?.ariaLabel ?? label?.textContent ?? "").join(" ");
  return withoutOurWords(referenced.trim() || (element.ariaLabel?.trim() ?? ""));
}
