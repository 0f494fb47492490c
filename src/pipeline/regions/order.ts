/** Stage 4: the order in which to mention the chosen regions, learned or by rule. */
import { minBy, range, sortBy, sumBy } from "es-toolkit";
import { area, manhattan, overlap } from "../../image/geometry.ts";
import type { ModelSizes, Tokenizer } from "../../models/base/vision-language.ts";
import type { Graph, Value } from "../../onnx/graph.ts";
import { concat, logSoftmax, matmul, mul } from "../../onnx/ops.ts";
import type { Feeds, Session } from "../../onnx/runtime.ts";
import { oneHot, row, stack } from "../../onnx/tensor.ts";
import { CATEGORIES } from "../../shared/description.ts";
import { perceptron, summary } from "./layers.ts";
import { WORN, type Region } from "./region.ts";
import { categoryInputs, featureInputs } from "./select.ts";

export const MAX_ORDERED = 10;
const SINKHORN_ITERATIONS = 20;
const SINKHORN_TEMPERATURE = 0.1;

/**
 * features and meanings [regions, width], facts [regions, 22] and places [10, regions] → the log of a soft
 * permutation [regions, places].
 */
export function sinkhornNetwork(g: Graph, { tokenWidth }: ModelSizes): { logits: Value } {
  const inputs = concat(g, summary(g, "ordering", tokenWidth, 32), g.input("facts"), 1);
  const affinities = matmul(g, perceptron(g, inputs, "ordering", [54, 64, MAX_ORDERED]), g.input("places"));
  let logits = mul(g, affinities, g.scalar(1 / SINKHORN_TEMPERATURE));
  for (let round = 0; round < SINKHORN_ITERATIONS; round++) logits = logSoftmax(g, logSoftmax(g, logits, 0), 1);
  return { logits };
}

export function orderingInputs(regions: Region[], tokenizer: Tokenizer): Feeds {
  const size = oneHot(regions.length - 1, MAX_ORDERED);
  const facts = regions.map((region) => [...region.box, area(region.box), ...categoryInputs(region), ...size]);
  const places = stack(range(MAX_ORDERED).map((place) => oneHot(place, regions.length)));
  return { ...featureInputs(regions, tokenizer), facts: stack(facts), places };
}

export async function orderByNetwork<Item extends Region>(
  network: Session,
  regions: Item[],
  tokenizer: Tokenizer,
): Promise<Item[]> {
  if (regions.length < 2) return regions;
  const { logits } = await network.run(orderingInputs(regions, tokenizer));
  const expectedPlace = (region: Item): number =>
    sumBy(range(regions.length), (place) => place * Math.exp(row(logits, regions.indexOf(region))[place]));
  return sortBy(regions, [expectedPlace]);
}

export function orderByRules<Item extends Pick<Region, "box" | "category">>(regions: Item[]): Item[] {
  const waiting = new Set(sortBy(regions, [({ box }) => -area(box)]));
  const ordered: Item[] = [];
  const take = (wanted: (region: Item) => boolean): void => {
    for (const region of waiting) if (wanted(region) && waiting.delete(region)) ordered.push(region);
  };
  let anchor = minBy([...waiting], ({ category }) => CATEGORIES.indexOf(category));
  while (anchor) {
    const { box, category } = anchor;
    const touches = (region: Item): boolean => overlap(region.box, box) > 0;
    take((region) => region === anchor);
    if (category === "people" || category === "animals") {
      for (const worn of WORN) take((region) => region.category === worn && touches(region));
    }
    take(touches);
    anchor = minBy([...waiting], (region) => manhattan(region.box, box));
  }
  return ordered;
}
