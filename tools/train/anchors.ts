/** Builds the anchors that learning replays, and the norms by which it compares pictures. */
import { area } from "../../src/image/geometry.ts";
import type { AnchorPiece } from "../../src/learning/adapter/anchors.ts";
import { pool } from "../../src/models/base/grid.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { floats, weightedMean, type Weights } from "../../src/onnx/tensor.ts";
import { Describer } from "../../src/pipeline/describe.ts";
import { annotate, trueRegion } from "../data/annotations.ts";
import { splitsOf } from "../data/splits.ts";
import { Encodings, rebalanced } from "./encodings.ts";
import type { TrainingRun } from "./training-run.ts";

const PLANS = [
  ["cat", "couch"],
  ["dog", "frisbee"],
  ["person", "surfboard", "wave"],
  ["bus", "street"],
  ["pizza", "table"],
  ["person", "horse", "field"],
  ["train", "track"],
  ["person", "phone"],
];
/** An anchor is the mean of this many photos' tokens, so it holds none of them. */
const PHOTOS_PER_ANCHOR = 12;

export async function buildAnchors(run: TrainingRun): Promise<void> {
  const [encodings, describer] = [await Encodings.open(run), await Describer.load(nodeRuntime, modelFiles)];
  const { lexicon, captioner, model } = describer;
  const photos = splitsOf(run.data).training.coco;
  const tensors: Weights = {};
  const captions: Record<string, AnchorPiece[]> = {};
  for (const labels of PLANS) {
    const votes = (photo: (typeof photos)[number]): number =>
      Math.min(...labels.map((label) => photo.captions.filter((caption) => lexicon.find(caption, label)).length));
    const ranked = photos.map((photo) => ({ photo, votes: votes(photo) })).sort((a, b) => b.votes - a.votes);
    const members = await Promise.all(ranked.slice(0, PHOTOS_PER_ANCHOR).map(({ photo }) => encodings.ofPhoto(photo)));
    const image = floats(weightedMean(members.map(({ tokens }) => tokens.data)), [...members[0].tokens.dims]);
    const regions = labels.map((label) => trueRegion({ label, boxes: [[0.2, 0.2, 0.8, 0.8]] }, image, lexicon));
    const anything = captioner.penalty({ presence: new Map() });
    const plan = regions.map((region) => ({ region, label: region.label }));
    const [pieces] = await captioner.search.search(await model.continue(image), plan, anything);
    const stored = regions.map(({ box, category, label, count }, index): AnchorPiece => {
      return { box, category, label, count, text: pieces[index] };
    });
    tensors[labels.join("+")] = image;
    captions[labels.join("+")] = stored;
  }

  const looks: Float32Array[] = [];
  for (const photo of rebalanced(photos, 4).filter((_, index) => index % 3 === 0)) {
    const { patches } = await encodings.ofPhoto(photo);
    const objects = annotate(photo, lexicon).objects.filter(({ box }) => area(box) > 0.05);
    looks.push(...objects.slice(0, 2).map(({ box }) => pool(patches, box)));
  }
  const mean = weightedMean(looks);
  const spread = weightedMean(looks.map((look) => look.map((value, index) => (value - mean[index]) ** 2))).map(
    Math.sqrt,
  );
  const metadata = { anchors: JSON.stringify(captions) };
  await run.publish("anchors.safetensors", { ...tensors, mean: floats(mean), spread: floats(spread) }, metadata);
}
