/** Stage 2: neighbouring boxes of one kind become one region, such as "three people". */
import { groupBy, maxBy, sumBy } from "es-toolkit";
import { area, centre, enclose, gaps } from "../../image/geometry.ts";
import type { Graph, Value } from "../../onnx/graph.ts";
import type { Session } from "../../onnx/runtime.ts";
import { oneHot, stack, unit, weightedMean } from "../../onnx/tensor.ts";
import type { Category } from "../../shared/description.ts";
import { perceptron } from "./layers.ts";
import type { Region } from "./region.ts";

type Placed = Pick<Region, "box" | "category">;

const MAX_GAP = 0.25;
const CATEGORY_SLOTS: Record<Category, number> = {
  people: 0,
  animals: 1,
  vehicles: 2,
  clothing: 3,
  bodyparts: 3,
  instruments: 4,
  other: 4,
};

export const adjacent = (a: Placed, b: Placed): boolean =>
  a.category === b.category && Math.max(...gaps(a.box, b.box)) <= MAX_GAP;

/** pairs [pairs, 8] → logits [pairs, 1] that the two boxes belong together. */
export function groupingNetwork(g: Graph): { logits: Value } {
  return { logits: perceptron(g, g.input("pairs"), "grouping", [8, 16, 8, 1]) };
}

export function pairInputs(a: Placed, b: Placed): number[] {
  const [[ax, ay], [bx, by]] = [centre(a.box), centre(b.box)];
  const areas = [area(a.box), area(b.box)];
  const relativeSize = Math.min(...areas) / Math.max(...areas, 1e-6);
  return [relativeSize, Math.abs(ax - bx), Math.abs(ay - by), ...oneHot(CATEGORY_SLOTS[a.category], 5)];
}

export async function group(network: Session, regions: Region[]): Promise<Region[]> {
  const pairs = regions.flatMap((a, first) =>
    regions.flatMap((b, second) => (first < second && a.label === b.label && adjacent(a, b) ? [[first, second]] : [])),
  );
  if (!pairs.length) return regions;
  const { logits } = await network.run({ pairs: stack(pairs.map(([a, b]) => pairInputs(regions[a], regions[b]))) });
  return mergeChains(
    regions,
    pairs.filter((_, index) => logits.data[index] > 0),
  );
}

/** Merges every set of regions that the pairs connect. */
export function mergeChains(regions: Region[], pairs: number[][]): Region[] {
  let chainOf = regions.map((_, index) => index);
  for (const [a, b] of pairs) {
    const [kept, absorbed] = [chainOf[a], chainOf[b]];
    chainOf = chainOf.map((chain) => (chain === absorbed ? kept : chain));
  }
  return Object.values(groupBy(regions, (region) => chainOf[regions.indexOf(region)])).map((members) => ({
    ...maxBy(members, ({ confidence }) => confidence)!,
    name: members.find(({ name }) => name)?.name,
    box: enclose(members.map(({ box }) => box)),
    features: unit(weightedMean(members.map(({ features }) => features))),
    count: sumBy(members, ({ count }) => count),
  }));
}
