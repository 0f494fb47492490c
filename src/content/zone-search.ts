import { range } from "es-toolkit";

type Edges = Record<"top" | "bottom" | "left" | "right", number>;

const FIRST_STRETCHES = 32;
const MAX_STRETCHES = 600;
/** A hidden item has no place, so one of the next few stands in for it. */
const HIDDEN_RUN = 4;

/**
 * Items mostly lie between their neighbours in the list, in a row, a column or several. So a stretch of it is halved
 * for as long as its ends span some of the zone. The first item beyond the zone on each side is found too.
 */
export function searchZone<Item>(items: Item[], rectOf: (item: Item) => Edges, zone: Edges): Item[] {
  const step = Math.ceil(items.length / FIRST_STRETCHES);
  const stretches = range(0, items.length - 1, step).map((from) => [from, Math.min(from + step, items.length - 1)]);
  const isShown = (item: Item): boolean => rectOf(item).right > rectOf(item).left;
  const found = new Set<Item>();
  for (let next = 0; next < stretches.length && next < MAX_STRETCHES; next++) {
    const [from, to] = stretches[next];
    const ends = [from, to].flatMap((index) => items.slice(index, index + HIDDEN_RUN).find(isShown) ?? []);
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
