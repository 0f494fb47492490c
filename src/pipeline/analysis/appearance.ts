/** What sort of picture this is, whether it is usable, and whether it is worth reading for text. */
import { maxBy, sumBy, zipObject } from "es-toolkit";
import { resize, type Picture } from "../../image/picture.ts";
import type { ModelSizes } from "../../models/base/vision-language.ts";
import { SIGLIP } from "../../models/siglip/spec.ts";
import type { Graph, Value } from "../../onnx/graph.ts";
import { dense } from "../../onnx/layers.ts";
import { add, logSumExp, matmul, relu, split } from "../../onnx/ops.ts";
import type { Feeds } from "../../onnx/runtime.ts";
import { oneHot, row, sigmoid, softmaxOf, stack, type Floats, type Weights } from "../../onnx/tensor.ts";
import { DEFECTS, KINDS, type Defect, type Kind } from "../../shared/description.ts";
import { FINE_KINDS, PHOTO_PROMPT, type FineKind, type KindEntry } from "./kinds.ts";
import { SURE } from "../regions/calibration.ts";
import type { LabelScores } from "../regions/label-scores.ts";
import { patchHead } from "../regions/patch-head.ts";
import type { TextChance } from "../text/reading.ts";

export const TRAITS = ["text", "blurred", "child", "soft", "cutOff"] as const;
export type Flaw = "blank" | "dark" | "blurred";

export interface Appearance {
  kind: Kind;
  /** For all but photos: the likeliest finer kind. */
  fine?: FineKind;
  /** Whether it shows things as a photo does, and is not made of words, panels or graphs. */
  depicts: boolean;
  flaw?: Flaw;
  /** Lesser faults, which leave a photo fit to describe. */
  defects: Defect[];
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
/** A photo is dim where nineteen pixels in twenty are darker than this. */
const DIM = 70;

/** `appearanceInputs` → kinds [1, kinds], the logits of a softmax, and traits [1, traits], each a logit of its own. */
export function appearanceNetwork(g: Graph, sizes: ModelSizes): { kinds: Value; traits: Value } {
  const width = SIGLIP.tower.hidden_size;
  const probe = (name: string, outputs: number): Value =>
    dense(g, g.input("embedding"), `appearance/${name}`, width, outputs, 0);
  const { verdict } = patchHead(g, sizes, { name: "appearance", hidden: 32, labels: TRAITS.length });
  return {
    // There are few drawings and logos to learn from, so the network only corrects what SigLIP says unaided.
    kinds: add(g, g.input("zeroShot"), probe("kinds", KINDS.length)),
    traits: add(g, add(g, verdict("whole"), probe("traits", TRAITS.length)), atTopEdge(g, sizes)),
  };
}

/** Evidence for `cutOff` alone, from the top rows of patches. Over all of them, a head is a head wherever it is. */
function atTopEdge(g: Graph, { patchGrid, patchWidth }: ModelSizes): Value {
  const [top] = split(g, g.input("patches"), 0, [2 * patchGrid, (patchGrid - 2) * patchGrid]);
  const units = relu(g, dense(g, top, "appearance/edge", patchWidth, 32, 0.5), 0.05);
  const evidence = logSumExp(g, dense(g, units, "appearance/head", 32, 1, 0.3), 0);
  return matmul(g, evidence, g.constant(stack([oneHot(TRAITS.indexOf("cutOff"), TRAITS.length)])));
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
  const levels = levelsOf(picture);
  const exposure = exposureFlaw(levels);
  const text =
    exposure === "blank" || chances.text < TEXT.possible ? "none" : chances.text < TEXT.likely ? "possible" : "likely";
  // Dim letters on black are a dark theme, and not a failed photo.
  const exposed = exposure === "dark" && text === "likely" ? undefined : exposure;
  const shares = zipObject([...KINDS], softmaxOf([...kinds.data]));
  // Like any other claim, "this is no photo" must be sure.
  const kind = 1 - shares.photo < SURE ? "photo" : maxBy(KINDS.slice(1), (other) => shares[other])!;
  const found: Record<Defect, boolean> = {
    blurred: chances.soft >= SURE,
    dark: brightest(levels, 0.95) < DIM,
    cutOff: chances.cutOff >= SURE,
  };
  const fine = kind === "photo" ? undefined : fineKindOf(kind, scores);
  return {
    kind,
    fine,
    depicts: !fine || Boolean(fine.depicts),
    flaw: exposed ?? (chances.blurred > SURE_OF_BLUR ? "blurred" : undefined),
    defects: kind === "photo" ? DEFECTS.filter((defect) => found[defect]) : [],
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

/** Each channel's levels, from dark to light. */
function levelsOf(picture: Picture): Uint8ClampedArray[] {
  const { data } = resize(picture, 96, 96);
  return [0, 1, 2].map((channel) => data.filter((_, index) => index % 4 === channel).sort());
}

const brightest = (channels: Uint8ClampedArray[], quantile: number): number =>
  Math.max(...channels.map((levels) => levels[Math.floor(levels.length * quantile)]));

function exposureFlaw(channels: Uint8ClampedArray[]): Flaw | undefined {
  if (channels.every((levels) => levels.at(-1)! - levels[0] <= BLANK_RANGE)) return "blank";
  return brightest(channels, 0.998) < DARK_HIGHLIGHT ? "dark" : undefined;
}
