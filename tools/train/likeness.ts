/** What taught words are recognised with: the mean embedding of a region, and the coats that tell pets apart. */
import { range } from "es-toolkit";
import { withAn } from "../../src/english/grammar.ts";
import { each } from "../../src/node/progress.ts";
import { floats, row, stack, weightedMean, type Weights } from "../../src/onnx/tensor.ts";
import { hasSubject } from "../data/dataset.ts";
import { splitsOf } from "../data/splits.ts";
import { textEmbeddings, windowEmbeddings } from "./labels.ts";
import type { TrainingRun } from "./training-run.ts";

/** "animal" serves all others. */
const KINDS = ["cat", "dog", "horse", "bird", "rabbit", "animal"];
const COATS = [
  ...["black", "white", "grey", "brown", "ginger", "cream", "golden", "red", "green", "blue", "yellow"],
  ...["black and white", "brown and white", "ginger and white", "grey and white", "black and tan"],
  ...["tabby", "grey tabby", "brown tabby", "tabby and white"],
  ...["calico", "tortoiseshell", "brindle", "spotted", "tuxedo"],
];

/** Of each set. */
const PICTURES = 100;

export async function buildLikeness(run: TrainingRun): Promise<void> {
  const coats: Weights = {};
  for (const kind of KINDS) {
    const prompts = COATS.map((coat) => withAn(`a photo of a ${coat} ${kind}.`));
    coats[kind] = stack(await textEmbeddings(run, prompts));
  }
  const { coco, wild } = splitsOf(run.data).training;
  const pictures = [...coco.slice(0, PICTURES), ...wild.filter(hasSubject).slice(0, PICTURES)];
  const windows = await each("Embedding pictures", pictures, (picture) => windowEmbeddings(run, picture));
  const mean = weightedMean(windows.flatMap((own) => range(own.dims[0]).map((window) => row(own, window))));
  await run.publish("likeness.safetensors", { ...coats, mean: floats(mean) });
}
