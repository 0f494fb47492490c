/** Trains the network that tells one person or animal from several. Boxes cannot: things that touch become one. */
import { meanBy } from "es-toolkit";
import { Graph } from "../networks/graph.ts";
import { binaryCrossEntropy } from "../networks/losses.ts";
import { countingNetwork } from "../networks/planner.ts";
import type { Feeds } from "../networks/runtime.ts";
import { floats, type Weights } from "../networks/tensor.ts";
import { COUNTED, countingInputs } from "../pipeline/counting.ts";
import { namesSeveral, type Lexicon } from "../pipeline/lexicon.ts";
import { annotate, type Annotation } from "./annotations.ts";
import { trainingPhotos, type Glances } from "./glances.ts";
import type { Workbench } from "./workbench.ts";

export async function trainCounting(bench: Workbench, glances: Glances, lexicon: Lexicon): Promise<Weights> {
  const items: Feeds[] = [];
  for (const photo of trainingPhotos(bench)) {
    const { captions } = annotate(photo, lexicon);
    items.push({ ...countingInputs((await glances.ofPhoto(photo)).patches), ...targetsOf(captions, lexicon) });
  }
  const graph = new Graph({ differentiable: true });
  return bench.fit({
    name: "counting",
    graph,
    loss: binaryCrossEntropy(graph, countingNetwork(graph).logits, graph.input("targets"), graph.input("weights")),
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
