/** Writes a name where assistive technology finds it and the page does not. */
import { HOST_ID, idsIn, override, restore } from "./authored.ts";
import { closedHost, OURS } from "./dom.ts";
import { isPainted } from "./picture-element.ts";
import type { Verdict } from "./verdict.ts";

export interface LabelText {
  name: string;
  language: string;
  /** False for "being described" and the like, which the post need not repeat. */
  final: boolean;
  /** Only what the page could have worked out itself. */
  alt?: string;
}

interface Reference {
  element: Element;
  attribute: "aria-labelledby" | "aria-describedby";
  host: HTMLElement;
}

const instance = Math.random().toString(36).slice(2, 7);
let hosts = 0;
let container: HTMLElement | undefined;

export class Label {
  private readonly references: Reference[] = [];

  constructor(
    readonly verdict: Verdict,
    readonly text: LabelText,
  ) {
    const { name, language, alt, final } = text;
    const [picture] = verdict.targets;
    const after = (kept: string, ours: string): string =>
      kept ? `${kept}${/[.!?]$/.test(kept) ? "" : "."} ${ours}` : ours;
    for (const { element, kept } of verdict.targets) {
      dropStaleReferences(element);
      this.refer(element, "aria-labelledby", after(kept, name));
      // Screen readers take a name's language from the element that it names.
      const spoken = element.closest("[lang]")?.getAttribute("lang") ?? language;
      if (!kept && !element.textContent.trim() && spoken.split("-")[0] !== language.split("-")[0])
        override(element, "lang", language);
    }
    if (isPainted(picture.element) && !picture.element.role) override(picture.element, "role", "img");
    if (alt && picture.element instanceof HTMLImageElement) override(picture.element, "alt", after(picture.kept, alt));
    // Chromium names a video that has no source "Unable to play media", whatever its label.
    const unplayable = picture.element instanceof HTMLVideoElement && !picture.element.currentSrc;
    if (final && unplayable) this.refer(picture.element, "aria-describedby", name);
    if (final && verdict.post) this.refer(verdict.post, "aria-describedby", name);
  }

  /** False once the page has written over a reference, or removed a host. */
  get intact(): boolean {
    return this.references.every(
      ({ element, attribute, host }) => host.isConnected && idsIn(element, attribute).includes(host.id),
    );
  }

  remove(): void {
    for (const { element, attribute, host } of this.references) {
      setIds(
        element,
        attribute,
        idsIn(element, attribute).filter((id) => id !== host.id),
      );
      host.remove();
    }
    for (const { element } of this.verdict.targets) restore(element);
    if (!container?.firstChild) container?.remove();
  }

  private refer(element: Element, attribute: Reference["attribute"], text: string): void {
    // Hidden twice over: text that the page could make visible, it could also find with window.find.
    const words = Object.assign(document.createElement("span"), {
      hidden: true,
      lang: this.text.language,
      textContent: text,
    });
    const host = Object.assign(closedHost(words), { hidden: true, id: `${HOST_ID}${instance}-${hosts++}` });
    const root = element.getRootNode();
    (root instanceof ShadowRoot ? root : hostContainer()).append(host);
    setIds(element, attribute, [...idsIn(element, attribute), host.id]);
    this.references.push({ element, attribute, host });
  }
}

function hostContainer(): HTMLElement {
  container ??= Object.assign(document.createElement("div"), { hidden: true });
  container.setAttribute(OURS, "");
  if (!container.isConnected) document.documentElement.append(container);
  return container;
}

function setIds(element: Element, attribute: string, ids: string[]): void {
  if (ids.length) element.setAttribute(attribute, ids.join(" "));
  else element.removeAttribute(attribute);
}

const labelled = new WeakSet<Element>();

/** References that came with a cloned element, or from before an update of the extension. */
function dropStaleReferences(element: Element): void {
  if (labelled.has(element)) return;
  labelled.add(element);
  const ids = idsIn(element, "aria-labelledby");
  const authored = ids.filter((id) => !id.startsWith(HOST_ID));
  if (authored.length < ids.length) setIds(element, "aria-labelledby", authored);
}
