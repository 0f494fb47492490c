/** Stage 3: which regions a person would mention first. */
import { uniqBy } from "es-toolkit";
import { area, centre } from "../../image/geometry.ts";
import type { ModelSizes, Tokenizer } from "../../models/base/vision-language.ts";
import type { Graph, Value } from "../../onnx/graph.ts";
import { concat } from "../../onnx/ops.ts";
import type { Feeds, Session } from "../../onnx/runtime.ts";
import { oneHot, sigmoid, stack } from "../../onnx/tensor.ts";
import { CATEGORIES, type RegionId } from "../../shared/description.ts";
import { perceptron, summary } from "./layers.ts";
import type { Region } from "./region.ts";

export interface RankedRegion extends Region {
  id: RegionId;
  /** The share of captions expected to mention it. */
  salience: number;
}

/** features and meanings [regions, width], facts [regions, 12] → logits [regions, 1] of being mentioned. */
export function selectionNetwork(g: Graph, { tokenWidth }: ModelSizes): { logits: Value } {
  const inputs = concat(g, summary(g, "selection", tokenWidth, 20), g.input("facts"), 1);
  return { logits: perceptron(g, inputs, "selection", [32, 30, 20, 1]) };
}

export const featureInputs = (regions: Region[], tokenizer: Tokenizer): Feeds => ({
  features: stack(regions.map(({ features }) => features)),
  meanings: stack(regions.map(({ label }) => tokenizer.embedWord(label))),
});

export const categoryInputs = ({ category }: Region): number[] =>
  oneHot(CATEGORIES.indexOf(category), CATEGORIES.length);

export function selectionInputs(regions: Region[], tokenizer: Tokenizer): Feeds {
  const facts = regions.map((region) => [
    ...centre(region.box).map((position) => 2 * Math.abs(position - 0.5)),
    Math.sqrt(area(region.box)),
    ...categoryInputs(region),
    2 * region.confidence - 1,
    Math.log(Math.max(region.interest, 1e-3) / Math.max(1 - region.interest, 1e-3)) / 2,
  ]);
  return { ...featureInputs(regions, tokenizer), facts: stack(facts) };
}

/**
 * Best first, so the top N are the selection for detail N.
 * A label stands once, since twice would be heard as a repeat. So it also serves as the id.
 */
export async function rank(network: Session, regions: Region[], tokenizer: Tokenizer): Promise<RankedRegion[]> {
  if (!regions.length) return [];
  const { logits } = await network.run(selectionInputs(regions, tokenizer));
  const scored = regions.map((region, index) => ({
    ...region,
    id: region.label,
    salience: sigmoid(logits.data[index]),
  }));
  return uniqBy(
    scored.sort((a, b) => b.salience - a.salience),
    ({ label }) => label,
  );
}
