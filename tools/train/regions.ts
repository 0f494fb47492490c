/** Trains the detector on the distilled tower's patch features. */
import { CAPTIONER } from "../../src/models/captioner.ts";
import { Graph } from "../../src/onnx/graph.ts";
import { binaryCrossEntropy } from "../../src/onnx/losses.ts";
import { add } from "../../src/onnx/ops.ts";
import type { Floats } from "../../src/onnx/tensor.ts";
import { detectorHead } from "../../src/pipeline/regions/detect.ts";
import type { Random } from "../../src/shared/random.ts";
import { closeUps } from "./close-ups.ts";
import { Encodings, loadLexicon, rebalanced, trainingPhotos } from "./encodings.ts";
import { priorShifts } from "./priors.ts";
import { regionTargets } from "./region-targets.ts";
import { modelCaptioned } from "./teacher-captions.ts";
import type { TrainingRun } from "./training-run.ts";

const DROPOUT = 0.3;

export async function trainRegions(run: TrainingRun): Promise<void> {
  const [encodings, lexicon] = [await Encodings.open(run), await loadLexicon()];
  const graph = new Graph({ differentiable: true });
  const losses = Object.entries(detectorHead(graph, CAPTIONER.spec.sizes, lexicon)).map(([name, value]) =>
    binaryCrossEntropy(graph, value, graph.input(`${name}Target`), graph.input(`${name}Weight`)),
  );
  const photos = [...rebalanced(trainingPhotos(run), 2), ...(await modelCaptioned(run))];
  const items = [...photos, ...closeUps(run)];
  const weights = await run.fit({
    name: "regions",
    graph,
    loss: losses.reduce((a, b) => add(graph, a, b)),
    items,
    feeds: async (photo, random) => ({
      patches: dropChannels((await encodings.ofPhoto(photo)).patches, random),
      ...regionTargets(photo, lexicon),
    }),
    epochs: 3.5,
    batch: 8,
    rate: 2e-3,
    decay: 0.1,
  });
  const [present, named] = [items, photos].map((trainedOn) => priorShifts(run.data, trainedOn, lexicon));
  lexicon.data.detectable.forEach((label, index) => {
    // The priors come from boxes and captions, which say nothing of how often a checked thing is there.
    if (!lexicon.isChecked(label)) weights["regions/presence.bias"].data[index] += present[index];
    weights["regions/named.bias"].data[index] += named[index];
  });
  await run.publish("regions.safetensors", weights);
}

export function dropChannels(patches: Floats, random: Random): Floats {
  const { data, dims } = patches;
  const kept = new Float32Array(dims[1]).map(() => (random.chance(DROPOUT) ? 0 : 1 / (1 - DROPOUT)));
  for (let start = 0; start < data.length; start += kept.length) {
    for (let channel = 0; channel < kept.length; channel++) data[start + channel] *= kept[channel];
  }
  return patches;
}
