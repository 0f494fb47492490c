/** Openings in the form that the adapter reads: the decoder's state before each token, and what it expected there. */
import { nextTokens, type TokenProbability } from "../../models/base/logits.ts";
import type { Branch, Row } from "../../models/base/rows.ts";
import type { VisionLanguageModel } from "../../models/base/vision-language.ts";
import type { Floats } from "../../onnx/tensor.ts";
import { PointerRows } from "../../pipeline/caption/pointer.ts";
import type { Opening } from "./opening.ts";

export interface Step {
  hidden: Float32Array;
  /** The user's token. */
  target: TokenProbability;
  /** The likeliest, in order. */
  expected: TokenProbability[];
}

export interface Example {
  /** Absent where the caption goes straight to its subject. The steps are then its first tokens. */
  opening?: Opening;
  steps: Step[];
  /** What it was made from. */
  key: string;
  weight: number;
}

const EXPECTED = 12;
/** The usual number of things in a sentence. */
const REMAINING = 2;

/** The steps of each text, as the start of a picture's caption. One run of the decoder gives them all. */
export async function stepsOf(texts: number[][], image: Floats, model: VisionLanguageModel): Promise<Step[][]> {
  const pointerRows = new PointerRows(model);
  const cache = await model.continue(image);
  const branches: Branch[] = [];
  let length = cache.start.length;
  /** Gives the path that ends with these rows. */
  const add = (after: readonly number[], rows: Row[]): number[] => {
    branches.push({ after, rows });
    return [...after, ...rows.map(() => length++)];
  };
  const start = add(cache.start, [...pointerRows.prompt(), ...pointerRows.pointAt({}, REMAINING)]);
  const places = texts.map((ids) => {
    let path = start;
    return ids.map((_, index) => {
      if (index) path = add(path, [pointerRows.word(ids[index - 1], REMAINING)]);
      return index && branches.length - 1;
    });
  });
  const predictions = await cache.extend(branches);
  return texts.map((ids, text) =>
    ids.map((id, index): Step => {
      const { logits, hidden } = predictions[places[text][index]];
      const expected = nextTokens(logits).slice(0, EXPECTED);
      const probability = expected[0].probability * Math.exp(logits[id] - logits[expected[0].id]);
      return { hidden: hidden.slice(), target: { id, probability }, expected };
    }),
  );
}
