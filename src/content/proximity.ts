/**
 * Knows which pictures are near the screen. An IntersectionObserver would look at each one in every frame. This looks
 * at a few hundred, a few times a second, however many there are.
 */
import { difference, memoize, range, throttle } from "es-toolkit";
import { beforeNextFrame, sharedArea } from "./layout.ts";

/** In screens, on every side. */
const REACH = 2.5;
const THROTTLE_MS = 120;
/** For moves that send no event, such as a transform's. */
const TICK_MS = 1000;
/** Up to this many are all measured each time. */
const FEW = 150;
/** Of more, these are: evenly spaced ones to search between, the latest to change, and the next of a slow round. */
const MEASURED = { spaced: 32, most: 300, recent: 16, round: 32 };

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
      ...(few ? [] : search(all, (element) => rectOf(element), zone)),
      ...candidates.filter((element) => sharedArea(rectOf(element), zone) > 0),
    ]);
    const [entered, left] = [difference([...this.near], [...before]), difference([...before], [...this.near])];
    if (entered.length || left.length) this.onChange(entered, left);
  }
}

/**
 * Items mostly lie between their neighbours in the list, in a row, a column or several. So a stretch of it is halved
 * for as long as its ends span some of the zone. The first item beyond the zone on each side is found too.
 */
export function search<Item>(items: Item[], rectOf: (item: Item) => Edges, zone: Edges): Item[] {
  const step = Math.ceil(items.length / MEASURED.spaced);
  const stretches = range(0, items.length - 1, step).map((from) => [from, Math.min(from + step, items.length - 1)]);
  const found = new Set<Item>();
  for (let next = 0; next < stretches.length && next < 2 * MEASURED.most; next++) {
    const [from, to] = stretches[next];
    const ends = [items[from], items[to]].filter((item) => rectOf(item).right > rectOf(item).left);
    const some = (test: (rect: Edges) => boolean): boolean => ends.some((item) => test(rectOf(item)));
    const spans =
      some(({ top }) => top < zone.bottom) &&
      some(({ bottom }) => bottom > zone.top) &&
      some(({ left }) => left < zone.right) &&
      some(({ right }) => right > zone.left);
    const middle = (from + to) >> 1;
    // A hidden end says nothing of where the rest lie.
    if (middle > from && (spans || ends.length === 1)) stretches.push([from, middle], [middle, to]);
    else if (spans) ends.forEach((item) => found.add(item));
  }
  return [...found];
}

type Edges = Record<"top" | "bottom" | "left" | "right", number>;
