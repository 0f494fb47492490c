/** A change to a few rows of the decoder's output layer, which chooses how a photo's caption opens. */
import { maxBy, sum, sumBy } from "es-toolkit";
import type { VisionLanguageModel } from "../../models/base/vision-language.ts";
import { dot, row, type Floats } from "../../onnx/tensor.ts";
import { stepsOf, type Step } from "./examples.ts";
import type { Opening } from "./opening.ts";

export interface Adapter {
  /** Those that the user keeps using, and their tokens. */
  openings: Opening[];
  tokens: number[];
  /** [tokens, width] */
  weights: Floats;
  biases: Float32Array;
}

/** For a token that the decoder did not expect at all. */
const UNEXPECTED = 1e-6;

export const chanceOf = ({ target, expected }: Step, token: number): number =>
  [target, ...expected].find(({ id }) => id === token)?.probability ?? UNEXPECTED;

/** The chance of the step's own token, with the adapter. */
function stepChance({ tokens, weights, biases }: Adapter, step: Step): number {
  const factors = tokens.map((_, index) => Math.exp(dot(row(weights, index), step.hidden) + biases[index]));
  const total = 1 + sum(tokens.map((token, index) => chanceOf(step, token) * (factors[index] - 1)));
  return (step.target.probability * (factors[tokens.indexOf(step.target.id)] ?? 1)) / total;
}

/** The chance of all the steps' own tokens in a row, with the adapter. */
export const adaptedChance = (adapter: Adapter, steps: Step[]): number =>
  steps.reduce((product, step) => product * stepChance(adapter, step), 1);

export const tokensOf = ({ text }: Opening, { tokenizer }: Pick<VisionLanguageModel, "tokenizer">): number[] =>
  tokenizer.encode(` ${text}`);

/** Nothing unless the user would more likely than not open this picture's caption in one of their ways. */
export async function chooseOpening(
  adapter: Adapter,
  image: Floats,
  model: VisionLanguageModel,
): Promise<Opening | undefined> {
  const all = await stepsOf(
    adapter.openings.map((opening) => tokensOf(opening, model)),
    image,
    model,
  );
  const options = adapter.openings.map((opening, index) => ({
    opening,
    chance: adaptedChance(adapter, all[index]),
  }));
  return sumBy(options, ({ chance }) => chance) > 0.5 ? maxBy(options, ({ chance }) => chance)!.opening : undefined;
}
