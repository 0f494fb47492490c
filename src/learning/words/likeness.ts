/** How a region looks to SigLIP, and how like some examples that is. */
import { range, sumBy } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import { broaderChain } from "../../english/names.ts";
import { SIGLIP } from "../../models/siglip/spec.ts";
import { dot, row, softmaxOf, unit, weightedMean, type Weights } from "../../onnx/tensor.ts";
import type { Analysis } from "../../pipeline/analysis/analysis.ts";
import type { Region } from "../../pipeline/regions/region.ts";

/** Each is of unit length. An embedding holds the background too, which the other two leave out. */
export interface Features {
  /** Less the mean one. */
  embedding: Float32Array;
  /** The square roots of its names' shares. Each step up to a broader word gets half. */
  names: Map<string, number>;
  /** For an animal, the square roots of the coats' shares. */
  coat?: Float32Array;
}

/** `likeness` has the mean embedding, and the coats' embeddings for each kind of animal. */
export async function featuresOf(
  regions: Region[],
  analysis: Analysis,
  lexicon: Lexicon,
  likeness: Weights,
): Promise<Features[]> {
  if (!regions.length) return [];
  const { embeddings, scores } = await analysis.embed(regions.map(({ box }) => box));
  return regions.map(({ label, category }, index) => {
    const embedding = row(embeddings, index);
    const shares = new Map<string, number>();
    for (const [name, share] of scores.votes(index)) {
      for (const [step, word] of broaderChain(lexicon.data.names, name).entries())
        shares.set(word, (shares.get(word) ?? 0) + share / 2 ** step);
    }
    const total = sumBy([...shares.values()], (share) => share);
    const coats = likeness[lexicon.kindsOf(label).find((kind) => Object.hasOwn(likeness, kind)) ?? "animal"];
    const logits = range(coats.dims[0]).map((coat) => SIGLIP.logitScale * dot(row(coats, coat), embedding));
    return {
      embedding: unit(embedding.map((value, at) => value - likeness.mean.data[at])),
      names: new Map([...shares].map(([name, share]) => [name, Math.sqrt(share / total)])),
      coat: category === "animals" ? Float32Array.from(softmaxOf(logits), Math.sqrt) : undefined,
    };
  });
}

/** The mean of some examples. */
export function prototypeOf(examples: Features[]): Features {
  const sums = new Map<string, number>();
  for (const [name, value] of examples.flatMap(({ names }) => [...names]))
    sums.set(name, (sums.get(name) ?? 0) + value);
  const length = Math.hypot(...sums.values());
  const coats = examples.flatMap(({ coat }) => coat ?? []);
  return {
    embedding: unit(weightedMean(examples.map(({ embedding }) => embedding))),
    names: new Map([...sums].map(([name, value]) => [name, value / length])),
    coat: coats.length ? unit(weightedMean(coats)) : undefined,
  };
}

/** Cosines: as one view of the same thing, as the same kind of thing, and in the coat. */
export function likenessOf(a: Features, b: Features): Record<"view" | "kind" | "coat", number> {
  const view = dot(a.embedding, b.embedding);
  const names = sumBy([...a.names], ([name, value]) => value * (b.names.get(name) ?? 0));
  return { view, kind: (view + names) / 2, coat: a.coat && b.coat ? dot(a.coat, b.coat) : 0 };
}
