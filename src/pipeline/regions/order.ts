/** BenchPage 4: the order in which to mention the chosen regions, learned or by rule. */
import { minBy, range, sortBy, sumBy } from "es-toolkit";
import { area, manhattan, overlap } from "../../image/geometry.ts";
import type { Tokenizer } from "../../models/smolvlm/tokenizer.ts";
import type { Feeds, Session } from "../../onnx/runtime.ts";
import { oneHot, row, stack } from "../../onnx/tensor.ts";
import { MAX_ORDERED } from "./layers.ts";
import { CATEGORIES, type Category, type Region } from "./region.ts";
import { categoryInputs, featureInputs } from "./select.ts";

export function orderingInputs(regions: Region[], tokens: Tokenizer): Feeds {
  const size = oneHot(regions.length - 1, MAX_ORDERED);
  const facts = regions.map((region) => [...region.box, area(region.box), ...categoryInputs(region), ...size]);
  const places = stack(range(MAX_ORDERED).map((place) => oneHot(place, regions.length)));
  return { ...featureInputs(regions, tokens), facts: stack(facts), places };
}

export async function orderByNetwork<Item extends Region>(
  network: Session,
  regions: Item[],
  tokens: Tokenizer,
): Promise<Item[]> {
  if (regions.length < 2) return regions;
  const { logits } = await network.run(orderingInputs(regions, tokens));
  const expectedPlace = (region: Item): number =>
    sumBy(range(regions.length), (place) => place * Math.exp(row(logits, regions.indexOf(region))[place]));
  return sortBy(regions, [expectedPlace]);
}

const WORN: Category[] = ["clothing", "bodyparts"];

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
