/** Writes a name where assistive technology finds it and the page does not. */
import { without } from "es-toolkit";
import { joined } from "../browser/phrasing.ts";
import { HOST_ID, idsIn, override, published, removeCopiedLabel, restore, setIds } from "./authored.ts";
import { closedHost, CONTROL, follows, IS_FIREFOX, OURS } from "./dom.ts";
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
  words: HTMLElement;
  kept: string;
}

/**
 * Firefox notices new words only when the reference is set again, which the page sees. So that is done at these
 * times, whether the words have changed or not.
 */
const REMINDERS_MS = IS_FIREFOX ? [300, 5000] : [];

const instance = Math.random().toString(36).slice(2, 7);
let hosts = 0;
let container: HTMLElement | undefined;
const labelled = new WeakSet<Element>();
/** The picture that each host speaks of, by its id. */
const subjects = new Map<string, Element>();

export class Label {
  private readonly references: Reference[] = [];
  private readonly reminders: ReturnType<typeof setTimeout>[];
  private readonly since = performance.now();

  constructor(
    readonly verdict: Verdict,
    private text: LabelText,
  ) {
    const { language, alt, final } = text;
    const [{ element: picture, kept: ownText }] = verdict.targets;
    for (const element of verdict.muted) override(element, "aria-live", "off");
    for (const { element, kept } of verdict.targets) {
      if (!labelled.has(element)) removeCopiedLabel(element);
      labelled.add(element);
      this.refer(element, "aria-labelledby", kept);
      // Screen readers take a name's language from the element that it names.
      const spoken = element.closest("[lang]")?.getAttribute("lang") ?? language;
      if (!kept && !element.textContent.trim() && spoken.split("-")[0] !== language.split("-")[0])
        override(element, "lang", language);
    }
    if (isPainted(picture) && !picture.role && !picture.matches(CONTROL)) override(picture, "role", "img");
    if (alt && picture instanceof HTMLImageElement) {
      override(picture, "alt", joined(ownText, alt));
      published.set(alt, true);
    }
    // Chromium names a video that has no source "Unable to play media", whatever its label.
    const unplayable = picture instanceof HTMLVideoElement && !picture.currentSrc ? [picture] : [];
    for (const element of final ? [...unplayable, ...verdict.posts] : []) this.refer(element, "aria-describedby");
    // A waiting name needs only the last, for a caption that came ahead of its text.
    this.reminders = REMINDERS_MS.slice(final ? 0 : -1).map((ms) => setTimeout(() => this.remind(), ms));
  }

  /** False once the page has written over a reference, or removed a host. */
  get intact(): boolean {
    return this.references.every(
      ({ element, attribute, host }) => host.isConnected && idsIn(element, attribute).includes(host.id),
    );
  }

  /** Changes the name and nothing that the page can see. */
  reword(name: string): void {
    if (name === this.text.name) return;
    this.text = { ...this.text, name };
    for (const { words, kept } of this.references) words.textContent = joined(kept, name);
    if (performance.now() - this.since > (REMINDERS_MS.at(-1) ?? Infinity)) this.remind();
  }

  remove(): void {
    this.reminders.forEach(clearTimeout);
    for (const { element, attribute, host } of this.references) {
      setIds(element, attribute, without(idsIn(element, attribute), host.id));
      subjects.delete(host.id);
      host.remove();
    }
    for (const element of [...this.verdict.targets.map(({ element }) => element), ...this.verdict.muted])
      restore(element);
    if (!container?.firstChild) container?.remove();
  }

  private remind(): void {
    for (const { element, attribute } of this.references) {
      const ids = idsIn(element, attribute);
      setIds(element, attribute, []);
      setIds(element, attribute, ids);
    }
  }

  private refer(element: Element, attribute: Reference["attribute"], kept = ""): void {
    // Hidden twice over: text that the page could make visible, it could also find with window.find.
    const words = Object.assign(document.createElement("span"), {
      hidden: true,
      lang: this.text.language,
      textContent: joined(kept, this.text.name),
    });
    const host = Object.assign(closedHost(words), { hidden: true, id: `${HOST_ID}${instance}-${hosts++}` });
    const root = element.getRootNode();
    (root instanceof ShadowRoot ? root : hostContainer()).append(host);
    const [{ element: picture }] = this.verdict.targets;
    subjects.set(host.id, picture);
    // A post's pictures are said in the page's order, whichever was ready first.
    const ids = idsIn(element, attribute);
    const later = ids.findIndex((id) => subjects.has(id) && follows(subjects.get(id)!, picture));
    setIds(element, attribute, ids.toSpliced(later < 0 ? ids.length : later, 0, host.id));
    this.references.push({ element, attribute, host, words, kept });
  }
}

function hostContainer(): HTMLElement {
  container ??= Object.assign(document.createElement("div"), { hidden: true });
  container.setAttribute(OURS, "");
  if (!container.isConnected) document.documentElement.append(container);
  return container;
}
