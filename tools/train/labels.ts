/** Embeds every label, and every kind of picture, with SigLIP's text half. */
import { once } from "es-toolkit";
import type { Picture } from "../../src/image/picture.ts";
import { sha256 } from "../../src/models/base/hub.ts";
import { SiglipImageEncoder } from "../../src/models/siglip/image-encoder.ts";
import { SIGLIP } from "../../src/models/siglip/spec.ts";
import { loadTextEncoder } from "../../src/models/siglip/text-encoder.ts";
import { modelFiles, sourceOf } from "../../src/node/model-files.ts";
import { each } from "../../src/node/progress.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { quantize } from "../../src/onnx/quantize.ts";
import { dot, floats, row, stack, weightedMean, type Floats, type Weights } from "../../src/onnx/tensor.ts";
import { FINE_KINDS, PHOTO_PROMPT } from "../../src/pipeline/analysis/kinds.ts";
import { WINDOWS } from "../../src/pipeline/regions/label-scores.ts";
import { viewOfPhoto, type AnyPhoto, type WildPicture } from "../data/dataset.ts";
import { splitsOf } from "../data/splits.ts";
import { loadLexicon } from "./encodings.ts";
import type { TrainingRun } from "./training-run.ts";

/** Pictures that give each label's usual logit. */
const USUAL = 200;

export async function embedLabels(run: TrainingRun): Promise<void> {
  const lexicon = await loadLexicon();
  const prompts = new Map([
    ...lexicon.labels().map((label) => [label, `a photo of ${lexicon.withArticle(label)}.`] as const),
    ...[PHOTO_PROMPT, ...Object.keys(FINE_KINDS)].map((kind) => [kind, `${kind}.`] as const),
  ]);
  const vectors = await textEmbeddings(run, [...prompts.values()]);
  const { coco, wild } = splitsOf(run.data).training;
  const pictures = await each("Embedding pictures", [...coco.slice(0, USUAL), ...wild.slice(0, USUAL)], async (photo) =>
    row(await windowEmbeddings(run, photo), 0),
  );
  const mean = weightedMean(pictures);
  const usual = floats(vectors.map((vector) => SIGLIP.logitScale * dot(vector, mean)));
  const metadata = { labels: JSON.stringify([...prompts.keys()]) };
  await run.publishExactly("labels.safetensors", { ...quantize("labels", stack(vectors)), usual }, metadata);
}

const textEncoder = once(async () => {
  const source = await sourceOf("textEncoder");
  return loadTextEncoder(nodeRuntime, (file) => source("textEncoder", file));
});

export function textEmbeddings(run: TrainingRun, prompts: string[]): Promise<Float32Array[]> {
  return each("Embedding prompts", prompts, async (prompt) => {
    const key = `text/${await sha256(new TextEncoder().encode(prompt))}`;
    const embed = async (): Promise<Weights> => ({ embedding: floats(await (await textEncoder())(prompt)) });
    return (await run.cached(key, embed, "namer")).embedding.data;
  });
}

const encoder = once(() => SiglipImageEncoder.load(nodeRuntime, modelFiles));

export async function windowEmbeddings(
  run: TrainingRun,
  photo: AnyPhoto | WildPicture,
  picture = (): Promise<Picture> => viewOfPhoto(photo),
): Promise<Floats> {
  const embed = async (): Promise<Weights> => ({ embeddings: await (await encoder()).embed(await picture(), WINDOWS) });
  return (await run.cached(`windows/${photo.id}`, embed, "namer")).embeddings;
}
