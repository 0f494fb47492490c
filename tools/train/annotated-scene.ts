import { meanBy, uniqBy } from "es-toolkit";
import type { Lexicon } from "../../src/english/lexicon.ts";
import type { Floats } from "../../src/onnx/tensor.ts";
import type { Detections } from "../../src/pipeline/regions/detect.ts";
import { trueRegion, type Annotation } from "../data/annotations.ts";

/** A real detector cannot tell which of the things present the captions will name. */
const INTEREST = { floor: 0.1, share: 0.7 };

/** What a detector would find in a photo of which we have only the annotations. */
export function sceneFromLabels({ objects, captions }: Annotation, image: Floats, lexicon: Lexicon): Detections {
  const { detectable } = lexicon.data;
  const named = uniqBy(
    captions.flatMap(({ mentions }) => mentions),
    ({ label }) => label,
  ).filter(({ label }) => detectable.includes(label));
  const share = (label: string): number => meanBy(captions, ({ text }) => Number(Boolean(lexicon.find(text, label))));
  const present = new Set([...objects, ...named].map(({ label }) => label));
  return {
    regions: named.map((mention) => ({
      ...trueRegion(mention, image, lexicon),
      count: Math.min(2, mention.boxes.length) || 1,
      interest: INTEREST.floor + INTEREST.share * share(mention.label),
    })),
    presence: new Map(detectable.map((label) => [label, present.has(label) ? 1 : 0.05])),
  };
}
