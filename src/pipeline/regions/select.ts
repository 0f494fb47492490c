/** BenchPage 3: which regions a person would mention first. */
import { uniqBy } from "es-toolkit";
import { area, centre } from "../../image/geometry.ts";
import type { Tokenizer } from "../../models/smolvlm/tokenizer.ts";
import type { Feeds, Session } from "../../onnx/runtime.ts";
import { oneHot, sigmoid, stack } from "../../onnx/tensor.ts";
import { CATEGORIES, type Region } from "./region.ts";

export interface RankedRegion extends Region {
  /** The share of captions expected to mention it. */
  salience: number;
}

export const featureInputs = (regions: Region[], tokens: Tokenizer): Feeds => ({
  features: stack(regions.map(({ features }) => features)),
  meanings: stack(regions.map(({ label }) => tokens.meaning(label))),
});

export const categoryInputs = ({ category }: Region): number[] =>
  oneHot(CATEGORIES.indexOf(category), CATEGORIES.length);

export function selectionInputs(regions: Region[], tokens: Tokenizer): Feeds {
  const facts = regions.map((region) => [
    ...centre(region.box).map((position) => 2 * Math.abs(position - 0.5)),
    Math.sqrt(area(region.box)),
    ...categoryInputs(region),
    2 * region.confidence - 1,
    Math.log(Math.max(region.interest, 1e-3) / Math.max(1 - region.interest, 1e-3)) / 2,
  ]);
  return { ...featureInputs(regions, tokens), facts: stack(facts) };
}

/** Best first, so the top N are the selection for detail N. A label stands once: twice would be heard as a repeat. */
export async function rank(network: Session, regions: Region[], tokens: Tokenizer): Promise<RankedRegion[]> {
  if (!regions.length) return [];
  const { logits } = await network.run(selectionInputs(regions, tokens));
  const scored = regions.map((region, index) => ({ ...region, salience: sigmoid(logits.data[index]) }));
  return uniqBy(
    scored.sort((a, b) => b.salience - a.salience),
    ({ label }) => label,
  );
}
