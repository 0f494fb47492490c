/**
 * Knows which pictures are near the screen. An IntersectionObserver would look at each one in every frame. This looks
 * at a few hundred, a few times a second, however many there are.
 */
import { difference, memoize, throttle } from "es-toolkit";
import { beforeNextFrame, sharedArea } from "./layout.ts";
import { searchZone } from "./zone-search.ts";

/** In screens, on every side. */
const REACH = 2.5;
const THROTTLE_MS = 120;
/** For moves that send no event, such as a transform's. */
const TICK_MS = 1000;
/** Up to this many are all measured each time. */
const FEW = 150;
/** Of more, a search finds most. For those out of order, these are measured too: the latest to change, and the next of a slow round. */
const MEASURED = { recent: 16, round: 32 };

export class Proximity {
  private readonly elements = new Set<Element>();
  private list?: Element[];
  private recent: Element[] = [];
  private near = new Set<Element>();
  private round = 0;
  readonly schedule: () => void;

  constructor(
    private readonly onChange: (entered: Element[], left: Element[]) => void,
    signal: AbortSignal,
  ) {
    const soon = (): void => beforeNextFrame(() => signal.aborted || document.hidden || this.update());
    this.schedule = throttle(soon, THROTTLE_MS, { signal });
    const tick = setInterval(this.schedule, TICK_MS);
    signal.addEventListener("abort", () => clearInterval(tick));
  }

  get size(): number {
    return this.elements.size;
  }

  isNear(element: Element): boolean {
    return this.near.has(element);
  }

  /** For an element that is new, or may have moved. */
  add(element: Element): void {
    if (!this.elements.has(element)) this.list = undefined;
    this.elements.add(element);
    this.recent = [element, ...this.recent.slice(0, MEASURED.recent)];
    this.schedule();
  }

  delete(element: Element): void {
    if (this.elements.delete(element)) this.list = undefined;
  }

  update(): void {
    const all = (this.list ??= [...this.elements]);
    const zone = new DOMRect(
      -REACH * innerWidth,
      -REACH * innerHeight,
      (2 * REACH + 1) * innerWidth,
      (2 * REACH + 1) * innerHeight,
    );
    const rectOf = memoize((element: Element) => element.getBoundingClientRect());
    this.round = this.round < all.length ? this.round + MEASURED.round : 0;
    const few = all.length <= FEW;
    const candidates = few
      ? all
      : [...this.near, ...this.recent, ...all.slice(this.round, this.round + MEASURED.round)];
    const before = this.near;
    this.near = new Set([
      ...(few ? [] : searchZone(all, (element) => rectOf(element), zone)),
      ...candidates.filter((element) => sharedArea(rectOf(element), zone) > 0),
    ]);
    const [entered, left] = [difference([...this.near], [...before]), difference([...before], [...this.near])];
    if (entered.length || left.length) this.onChange(entered, left);
  }
}
