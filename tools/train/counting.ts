/** Trains the network that tells one person or animal from several. Boxes cannot: things that touch become one. */
import { meanBy } from "es-toolkit";
import type { Lexicon } from "../../src/english/lexicon.ts";
import { namesSeveral } from "../../src/english/plurals.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { Graph } from "../../src/onnx/graph.ts";
import { binaryCrossEntropy } from "../../src/onnx/losses.ts";
import type { Feeds } from "../../src/onnx/runtime.ts";
import { floats, type Weights } from "../../src/onnx/tensor.ts";
import { COUNTED, countingInputs, countingNetwork } from "../../src/pipeline/regions/count.ts";
import { annotate, type Annotation } from "../data/annotations.ts";
import { trainingPhotos, type Encodings } from "./encodings.ts";
import { modelCaptioned } from "./teacher-captions.ts";
import type { TrainingRun } from "./training-run.ts";

export async function trainCounting(run: TrainingRun, encodings: Encodings, lexicon: Lexicon): Promise<Weights> {
  const items: Feeds[] = [];
  for (const photo of [...trainingPhotos(run), ...(await modelCaptioned(run))]) {
    const { captions } = annotate(photo, lexicon);
    items.push({ ...countingInputs((await encodings.ofPhoto(photo)).patches), ...targetsOf(captions, lexicon) });
  }
  const graph = new Graph({ differentiable: true });
  return run.fit({
    name: "counting",
    graph,
    loss: binaryCrossEntropy(
      graph,
      countingNetwork(graph, CAPTIONER.spec.sizes).logits,
      graph.input("targets"),
      graph.input("weights"),
    ),
    items,
    feeds: (feeds) => feeds,
    epochs: 12,
    batch: 16,
    rate: 1e-2,
    decay: 0.05,
  });
}

/** For each counted category, the share of the captions that name it which speak of several. */
function targetsOf(captions: Annotation["captions"], lexicon: Lexicon): Feeds {
  const votes = COUNTED.map((category) =>
    captions.flatMap(({ text, mentions }) => {
      const first = mentions.find(({ label }) => lexicon.categoryOf(label) === category);
      return first ? namesSeveral(text, mentions, first.label) : [];
    }),
  );
  const row = (of: (said: boolean[]) => number): Feeds[string] => floats(votes.map(of), [1, COUNTED.length]);
  return { targets: row((said) => meanBy(said, Number) || 0), weights: row((said) => said.length / captions.length) };
}
