/** Openings in the form that the adapter reads: the decoder's state before each token, and what it expected there. */
import { nextTokens, type TokenProbability } from "../../models/base/logits.ts";
import { mergedTokens } from "../../models/base/merge-tokens.ts";
import { Sequences, stepsThrough } from "../../models/base/sequences.ts";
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
  const sequences = new Sequences(await model.continue(mergedTokens(image)));
  const start = sequences.root.followedBy("opening", [...pointerRows.prompt(), ...pointerRows.pointAt({}, REMAINING)]);
  const all = texts.map((ids) => stepsThrough(ids, start, (id) => [pointerRows.word(id, REMAINING)]));
  const wanted = all.flat().map(({ after }) => after);
  const predictions = await sequences.predict(wanted);
  return all.map((steps) =>
    steps.map(({ id, after }): Step => {
      const { logits, hidden } = predictions[wanted.indexOf(after)];
      const expected = nextTokens(logits).slice(0, EXPECTED);
      const probability = expected[0].probability * Math.exp(logits[id] - logits[expected[0].id]);
      return { hidden: hidden.slice(), target: { id, probability }, expected };
    }),
  );
}
