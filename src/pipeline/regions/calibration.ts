/** Turns what the two models say into true chances, by logistic regressions fitted on pictures kept out of training. */
import { memoize } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import { dot, sigmoid, type Weights } from "../../onnx/tensor.ts";
import type { LabelScores } from "./label-scores.ts";

/** The one bar for every label: we say a thing plainly when it is right at least this often. */
export const SURE = 0.75;

/** Each regression, with its number of inputs. */
export const REGRESSIONS = {
  /** That SigLIP's best name for a window, or a broader word for it, is right. It is less often so in a picture with text. */
  name: 4,
  /** That a noun which the decoder offers is somewhere in the picture. */
  noun: 4,
  /** That one of the detector's labels is there, from its logit and SigLIP's evidence. Its labels were learned in three ways. */
  exhaustive: 4,
  checked: 4,
  captioned: 4,
};
export type Regression = keyof typeof REGRESSIONS;

/**
 * The inputs of `name`. In a scene, many things share the vote, and a name is right with less of it than in a picture
 * of one thing. Only training knows which a picture is, so in use each is held to the harder standard.
 */
export const nameInputs = (evidence: number[], hasText: boolean, isScene = false): number[] => [
  ...evidence,
  Number(hasText),
  Number(isScene),
];

/** For one of the detector's labels. */
export const regressionFor = (label: string, lexicon: Lexicon): Regression =>
  lexicon.isExhaustive(label) ? "exhaustive" : lexicon.isChecked(label) ? "checked" : "captioned";

/** The chance that the picture holds a thing. Nothing for a word that neither model knows. */
export type Presence = Pick<Map<string, number>, "get">;

export class Calibration {
  constructor(private readonly weights: Weights) {}

  logit(regression: Regression, inputs: number[]): number {
    return dot(inputs, this.weights[`${regression}.weight`].data) + this.weights[`${regression}.bias`].data[0];
  }

  /** The inputs of one of the detector's three regressions. */
  detectorInputs(regression: Regression, head: Weights, index: number, evidence: number[]): number[] {
    // Where nobody marked a thing's absence, the head has only learned whether a caption would name it.
    const { data } = regression === "captioned" ? head.named : head.presence;
    const [own, siglip] = [data[index] / 4, this.logit("noun", evidence) / 4];
    // The lesser of the two lets one model's doubt count, however sure the other is.
    return [own, siglip, Math.min(own, siglip), evidence[0]];
  }

  presence(head: Weights, scores: LabelScores, lexicon: Lexicon): Presence {
    const chance = (label: string): number | undefined => {
      if (!scores.has(label)) return undefined;
      const [index, evidence] = [lexicon.data.detectable.indexOf(label), scores.evidenceAnywhere(label)];
      if (index < 0) return sigmoid(this.logit("noun", evidence));
      const regression = regressionFor(label, lexicon);
      return sigmoid(this.logit(regression, this.detectorInputs(regression, head, index, evidence)));
    };
    return { get: memoize(chance) };
  }
}

export const withChances = (presence: Presence, chances: Map<string, number>): Presence => ({
  get: (label) => chances.get(label) ?? presence.get(label),
});
