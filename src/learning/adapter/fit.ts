/** Fine-tunes the adapter on the user's captions, and keeps the result only if it helps on held-out ones. */
import { clamp, compact, countBy, range, sum, sumBy, uniq, uniqBy } from "es-toolkit";
import { Graph } from "../../onnx/graph.ts";
import { binaryCrossEntropy } from "../../onnx/losses.ts";
import { add, matmul } from "../../onnx/ops.ts";
import type { Feeds, Runtime } from "../../onnx/runtime.ts";
import { dot, logOdds, stack, weightedMean, zeros, type Floats } from "../../onnx/tensor.ts";
import { freshState, Trainer } from "../../onnx/trainer.ts";
import { adaptedChance, chanceOf, type Adapter } from "./adapter.ts";
import type { Example } from "./examples.ts";
import type { Opening } from "./opening.ts";

const FIT = { steps: 100, rate: 0.05, decay: 0.01, folds: 3 };
/** An opening must be in this many corrections, so nothing of any one is learned. */
const LEAST_USES = 3;
/** In log odds. An opening is learned with room to spare, since it comes out weaker on new pictures. */
const MARGIN = 6;
/** Held-out captions that it mends must outnumber those that it spoils by this many standard deviations. */
const SIGNIFICANT = 2;

/** Each correction's examples, oldest first: its own caption, and then its variants. */
type Corrections = Example[][];

export async function fitAdapter(
  runtime: Runtime,
  corrections: Corrections,
  pause: () => Promise<void>,
): Promise<Adapter | undefined> {
  const used = compact(corrections.map(([{ opening }]) => opening)).reverse();
  const uses = countBy(used, ({ text }) => text);
  const openings = uniqBy(used, ({ text }) => text).filter(({ text }) => uses[text] >= LEAST_USES);
  if (!openings.length) return undefined;
  const trainer = await trainerOf(runtime);
  const fit = (own: Corrections): Promise<Adapter> => pause().then(() => train(trainer, own.flat(), openings));
  try {
    const gains: number[] = [];
    for (const fold of range(FIT.folds)) {
      const isHeldOut = (_: unknown, index: number): boolean => index % FIT.folds === fold;
      const adapter = await fit(corrections.filter((own, index) => !isHeldOut(own, index)));
      gains.push(...corrections.filter(isHeldOut).map(([example]) => gain(adapter, example)));
    }
    return sum(gains) > SIGNIFICANT * Math.sqrt(sumBy(gains, Math.abs)) ? await fit(corrections) : undefined;
  } finally {
    await trainer.release();
  }
}

const isAmong = (openings: Opening[], { opening }: Example): boolean =>
  openings.some(({ text }) => text === opening?.text);

/** Each token's log odds are the decoder's own, plus a linear function of its state. */
function trainerOf(runtime: Runtime): Promise<Trainer> {
  const g = new Graph({ differentiable: true });
  const logits = add(g, g.input("logits"), matmul(g, g.input("states"), g.parameter("change", [])));
  return Trainer.create(runtime, g, binaryCrossEntropy(g, logits, g.input("targets"), g.input("weights")));
}

async function train(trainer: Trainer, examples: Example[], openings: Opening[]): Promise<Adapter> {
  const steps = examples.flatMap((example) =>
    example.steps.map((step) => ({ ...step, weight: example.weight, isHabit: isAmong(openings, example) })),
  );
  const tokens = uniq(steps.filter(({ isHabit }) => isHabit).map(({ target }) => target.id));
  const mean = weightedMean(steps.map(({ hidden }) => hidden));
  const centred = steps.map(({ hidden }) => hidden.map((value, index) => value - mean[index]));
  const scale = weightedMean(centred.map((state) => state.map((value) => value * value))).map(
    (variance) => 1 / Math.sqrt((variance + 1e-12) * mean.length),
  );
  const byToken = (value: (chance: number, isTarget: boolean, isHabit: boolean) => number): Floats =>
    stack(
      steps.map((step) =>
        tokens.map((token) =>
          value(clamp(chanceOf(step, token), 1e-12, 1 - 1e-6), step.target.id === token, step.isHabit),
        ),
      ),
    );
  const feeds: Feeds = {
    // The last input is constant, for the biases.
    states: stack(centred.map((state) => [...state.map((value, index) => value * scale[index]), 1])),
    logits: byToken((chance, isTarget, isHabit) => logOdds(chance) - (isTarget && isHabit ? MARGIN : 0)),
    targets: byToken((_, isTarget) => Number(isTarget)),
    weights: stack(steps.map(({ weight }) => [weight / steps.length])),
  };
  const state = freshState({ change: zeros(mean.length + 1, tokens.length) });
  for (let step = 0; step < FIT.steps; step++) await trainer.step(state, [feeds], FIT.rate, FIT.decay);
  // The centring and scaling are folded in, so that it reads the decoder's state as it is.
  const learned = (input: number, token: number): number => state.weights.change.data[input * tokens.length + token];
  const weights = tokens.map((_, token) => scale.map((by, input) => by * learned(input, token)));
  const biases = Float32Array.from(weights, (own, token) => learned(mean.length, token) - dot(own, mean));
  return { openings, tokens, weights: stack(weights), biases };
}

/** 1 if the adapter gives a held-out caption its opening, -1 if it puts one where the user did not, and else 0. */
function gain(adapter: Adapter, example: Example): number {
  const chance = adaptedChance(adapter, example.steps);
  if (isAmong(adapter.openings, example)) return Number(chance > 0.5);
  const own = example.steps.reduce((product, { target }) => product * target.probability, 1);
  return -Number(chance < own / 2);
}
