/** What sort of picture this is, whether it is usable, and whether it is worth reading for text. */
import { maxBy, sumBy, zipObject } from "es-toolkit";
import { resize, type Picture } from "../image/picture.ts";
import type { ModelSizes } from "../models/base/vision-language.ts";
import { SIGLIP } from "../models/siglip/spec.ts";
import type { Graph, Value } from "../onnx/graph.ts";
import { dense } from "../onnx/layers.ts";
import { add } from "../onnx/ops.ts";
import type { Feeds } from "../onnx/runtime.ts";
import { row, sigmoid, softmaxOf, stack, type Floats, type Weights } from "../onnx/tensor.ts";
import { KINDS, type Kind } from "../shared/description.ts";
import { FINE_KINDS, PHOTO_PROMPT, type FineKind, type KindEntry } from "./kinds.ts";
import { SURE } from "./regions/calibration.ts";
import type { LabelScores } from "./regions/label-scores.ts";
import { patchHead } from "./regions/patch-head.ts";
import type { TextChance } from "./text/read.ts";

export const TRAITS = ["text", "blurred", "child"] as const;
export type Flaw = "blank" | "dark" | "blurred";

export interface Appearance {
  kind: Kind;
  /** For all but photos: the likeliest finer kind. */
  fine?: FineKind;
  flaw?: Flaw;
  text: TextChance;
  /** The chance that someone in it is plainly a child. */
  child: number;
}

/** A false alarm for text costs only time, so that takes little. */
const TEXT = { possible: 0.1, likely: 0.5 };
/** Calling a picture blurred loses its whole description. */
const SURE_OF_BLUR = 0.95;
/** In grey levels of 255. */
const BLANK_RANGE = 6;
const DARK_HIGHLIGHT = 28;

/** `appearanceInputs` → kinds [1, kinds], the logits of a softmax, and traits [1, traits], each a logit of its own. */
export function appearanceNetwork(g: Graph, sizes: ModelSizes): { kinds: Value; traits: Value } {
  const width = SIGLIP.tower.hidden_size;
  const probe = (name: string, outputs: number): Value =>
    dense(g, g.input("embedding"), `appearance/${name}`, width, outputs, 0);
  const { verdict } = patchHead(g, sizes, { name: "appearance", hidden: 32, labels: TRAITS.length });
  return {
    // There are few drawings and logos to learn from, so the network only corrects what SigLIP says unaided.
    kinds: add(g, g.input("zeroShot"), probe("kinds", KINDS.length)),
    traits: add(g, verdict("whole"), probe("traits", TRAITS.length)),
  };
}

const promptsOf = (kind: Kind): string[] =>
  Object.keys(FINE_KINDS).filter((prompt) => FINE_KINDS[prompt].kind === kind);

/** `embeddings` are SigLIP's, with the whole picture's first. */
export function appearanceInputs(patches: Floats, embeddings: Floats, scores: LabelScores): Feeds {
  const best = KINDS.map((kind) =>
    Math.max(...(kind === "photo" ? [PHOTO_PROMPT] : promptsOf(kind)).map((label) => scores.logit(label))),
  );
  const embedding = row(embeddings, 0);
  return {
    patches,
    embedding: stack([embedding.map((value) => value * Math.sqrt(embedding.length))]),
    zeroShot: stack([best.map((logit) => (logit - best[0]) / 2)]),
  };
}

export function classifyAppearance({ kinds, traits }: Weights, scores: LabelScores, picture: Picture): Appearance {
  const chances = zipObject([...TRAITS], [...traits.data].map(sigmoid));
  const exposure = exposureFlaw(picture);
  const text =
    exposure === "blank" || chances.text < TEXT.possible ? "none" : chances.text < TEXT.likely ? "possible" : "likely";
  // Dim letters on black are a dark theme, and not a failed photo.
  const exposed = exposure === "dark" && text === "likely" ? undefined : exposure;
  const shares = zipObject([...KINDS], softmaxOf([...kinds.data]));
  // Like any other claim, "this is no photo" must be sure.
  const kind = 1 - shares.photo < SURE ? "photo" : maxBy(KINDS.slice(1), (other) => shares[other])!;
  return {
    kind,
    fine: kind === "photo" ? undefined : fineKindOf(kind, scores),
    flaw: exposed ?? (chances.blurred > SURE_OF_BLUR ? "blurred" : undefined),
    text,
    child: chances.child,
  };
}

function fineKindOf(kind: Kind, scores: LabelScores): FineKind {
  const prompts = promptsOf(kind);
  const shares = softmaxOf(prompts.map((prompt) => scores.logit(prompt)));
  const shareOf = ({ phrase }: KindEntry): number =>
    sumBy(prompts, (prompt, index) => (FINE_KINDS[prompt].phrase === phrase ? shares[index] : 0));
  const best = maxBy(
    prompts.map((prompt) => FINE_KINDS[prompt]),
    shareOf,
  )!;
  return { ...best, share: shareOf(best) };
}

function exposureFlaw(picture: Picture): Flaw | undefined {
  const { data } = resize(picture, 96, 96);
  const channels = [0, 1, 2].map((channel) => data.filter((_, index) => index % 4 === channel).sort());
  if (channels.every((levels) => levels.at(-1)! - levels[0] <= BLANK_RANGE)) return "blank";
  const highlights = channels.map((levels) => levels[Math.floor(levels.length * 0.998)]);
  return Math.max(...highlights) < DARK_HIGHLIGHT ? "dark" : undefined;
}
