/** Finds pictures as the page adds, changes and removes them, a few milliseconds at a time. */
import { isOurs, shadowOf } from "./dom.ts";
import { beforeNextFrame } from "./layout.ts";
import { PICTURE_SELECTOR, type PictureElement } from "./picture-element.ts";

export interface Findings {
  /** A picture that is new, has changed, or has left the page. */
  picture(element: PictureElement): void;
  /** Pictures inside these elements may look or be named differently now. */
  affected(elements: Set<Element>): Iterable<PictureElement>;
  /** Anything may be somewhere else now. */
  moved(): void;
}

const SLICE_MS = 8;
/** Changes to a page come in bursts, and animations never stop. */
const SETTLE_MS = 60;
/** In screens. A shorter scroll brings nothing into view that was not near already. */
const NOTABLE_SCROLL = 0.5;
const UPGRADE_CHECK_MS = 1000;
const UPGRADE_CHECKS = 20;
const WATCHED: MutationObserverInit = {
  subtree: true,
  childList: true,
  attributeFilter: [
    ...["src", "srcset", "poster", "href", "alt", "title", "role", "class", "style", "hidden", "open", "slot"],
    "contenteditable",
    ...["aria-label", "aria-labelledby", "aria-describedby", "aria-hidden", "aria-expanded"],
  ],
};

export class Discovery {
  private readonly observer = new MutationObserver((records) => this.note(records));
  private readonly roots = new WeakSet<Node>();
  private readonly unvisited = new Set<Element>();
  private readonly pictures = new Set<PictureElement>();
  private changed = new Set<Element>();
  /** Custom elements that may get a shadow root later, which no observer reports. */
  private readonly undefinedElements = new Map<Element, number>();
  private readonly scrollPositions = new WeakMap<EventTarget, { x: number; y: number }>();
  private scheduled = false;

  constructor(
    private readonly findings: Findings,
    private readonly signal: AbortSignal,
  ) {
    const upgrades = setInterval(() => this.checkUpgrades(), UPGRADE_CHECK_MS);
    signal.addEventListener("abort", () => {
      this.observer.disconnect();
      clearInterval(upgrades);
    });
    this.enter(document);
  }

  recheck(element: PictureElement): void {
    this.pictures.add(element);
    this.schedule(0);
  }

  /** Runs our own changes to the page without hearing of them again. */
  quietly(write: () => void): void {
    this.note(this.observer.takeRecords());
    write();
    this.observer.takeRecords();
  }

  /** Looks again at every element, since any may have got a shadow root without a sign. */
  rescan(): void {
    this.enter(document);
  }

  /** Catches up at once, for when the reader asks. */
  flush(): void {
    this.note(this.observer.takeRecords());
    this.work(10 * SLICE_MS);
  }

  private enter(root: Document | ShadowRoot): void {
    if (!this.roots.has(root)) {
      this.roots.add(root);
      this.observer.observe(root, WATCHED);
      const options = { capture: true, passive: true, signal: this.signal };
      for (const type of ["load", "error", "loadeddata", "transitionend", "animationend"]) {
        root.addEventListener(type, ({ target }) => this.touch(target, type), options);
      }
      root.addEventListener("scroll", ({ target }) => this.scrolled(target!), options);
    }
    if (root.firstElementChild) for (const child of root.children) this.unvisited.add(child);
    this.schedule(0);
  }

  private scrolled(scroller: EventTarget): void {
    const [x, y] = scroller instanceof Element ? [scroller.scrollLeft, scroller.scrollTop] : [scrollX, scrollY];
    const last = this.scrollPositions.get(scroller);
    if (last && Math.hypot((x - last.x) / innerWidth, (y - last.y) / innerHeight) < NOTABLE_SCROLL) return;
    this.scrollPositions.set(scroller, { x, y });
    this.findings.moved();
  }

  private touch(target: EventTarget | null, cause?: string): void {
    if (!(target instanceof Element) || isOurs(target)) return;
    const isPicture = target.matches(PICTURE_SELECTOR);
    if (isPicture) this.pictures.add(target as PictureElement);
    // A picture that arrives may be the better copy of its neighbour.
    this.changed.add((cause === "load" && target.parentElement?.parentElement) || target);
    this.schedule(isPicture && cause === "load" ? 0 : SETTLE_MS);
  }

  private note(records: MutationRecord[]): void {
    for (const { type, target, addedNodes, removedNodes } of records) {
      if (type === "attributes") this.touch(target);
      for (const nodes of [addedNodes, removedNodes]) {
        for (const node of nodes) if (node instanceof Element) this.unvisited.add(node);
      }
      // A cover that comes or goes changes what is beside it.
      if (type === "childList" && target instanceof Element) this.changed.add(target);
    }
    if (records.length) this.schedule(this.unvisited.size ? 0 : SETTLE_MS);
  }

  private schedule(delay: number): void {
    if (this.scheduled) return;
    this.scheduled = true;
    const slice = (): void => {
      this.scheduled = false;
      if (!this.signal.aborted) this.work(SLICE_MS);
    };
    if (delay) setTimeout(() => beforeNextFrame(slice), delay);
    else beforeNextFrame(slice);
  }

  private work(budget: number): void {
    const deadline = performance.now() + budget;
    const drain = <Item>(items: Set<Item>, handle: (item: Item) => void): void => {
      for (const item of items) {
        if (performance.now() > deadline) return this.schedule(0);
        items.delete(item);
        handle(item);
      }
    };
    if (this.changed.size) {
      for (const element of this.findings.affected(this.changed)) this.pictures.add(element);
      this.findings.moved();
    }
    this.changed = new Set();
    drain(this.unvisited, (element) => this.visit(element));
    drain(this.pictures, (element) => this.findings.picture(element));
  }

  private visit(element: Element): void {
    if (isOurs(element)) return;
    if (element.matches(PICTURE_SELECTOR)) this.pictures.add(element as PictureElement);
    for (let child = element.firstElementChild; child; child = child.nextElementSibling) this.unvisited.add(child);
    const shadow = shadowOf(element);
    if (shadow) this.enter(shadow);
    else if (element.localName.includes("-") && !element.matches(":defined")) this.undefinedElements.set(element, 0);
  }

  private checkUpgrades(): void {
    for (const [element, checks] of [...this.undefinedElements].slice(0, 2000)) {
      const shadow = element.matches(":defined") && shadowOf(element);
      if (shadow) this.enter(shadow);
      if (shadow || checks >= UPGRADE_CHECKS || !element.isConnected) this.undefinedElements.delete(element);
      else this.undefinedElements.set(element, checks + 1);
    }
  }
}
