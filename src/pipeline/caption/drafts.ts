/** Chooses among the beam search's drafts. Its own ranking favours a rare turn of phrase that only one beam takes. */
import { intersection, maxBy, meanBy, uniq } from "es-toolkit";
import { wordsOf } from "../../english/words.ts";
import { likelihoods } from "../../models/base/likelihood.ts";
import type { VisionLanguageModel } from "../../models/base/vision-language.ts";
import type { Floats } from "../../onnx/tensor.ts";
import type { Draft } from "./beam-search.ts";

/** All set on 120 photos of COCO's `stream`. A quarter of them have a best score under `DOUBTED`. */
export const DOUBTED = -0.5;
const WEIGHTS = { ownInConsensus: 0.3, ownInReview: 0.5, named: 0.5 };
const QUESTION = "Describe this picture in one short sentence.";

export const textOf = ({ pieces }: Draft): string => pieces.join("");

function gramsOf(draft: Draft): string[] {
  const words = wordsOf(textOf(draft));
  return uniq([...words, ...words.slice(1).map((word, index) => `${words[index]} ${word}`)]);
}

/** The candidate that shares most with the other drafts. */
export function consensus(candidates: Draft[], all: Draft[]): Draft | undefined {
  const likeness = (a: string[], b: string[]): number => (2 * intersection(a, b).length) / (a.length + b.length);
  return maxBy(candidates, (draft) => {
    const others = all.filter((other) => other !== draft).map(gramsOf);
    return (meanBy(others, (grams) => likeness(grams, gramsOf(draft))) || 0) + WEIGHTS.ownInConsensus * draft.score;
  });
}

/** The one that the base model finds likeliest. It follows no plan, so it notices where one forced nonsense. */
export async function reviewed(
  model: VisionLanguageModel,
  image: Floats,
  drafts: Draft[],
  named: (draft: Draft) => number,
): Promise<Draft | undefined> {
  if (drafts.length < 2) return drafts[0];
  const answers = drafts.map((draft) => `${textOf(draft)}.`);
  const [logs] = await likelihoods(model, image, [{ question: QUESTION, answers }]);
  return maxBy(drafts, (draft) => {
    const index = drafts.indexOf(draft);
    const perToken = logs[index] / model.tokenizer.encode(answers[index]).length;
    return perToken + WEIGHTS.ownInReview * draft.score + WEIGHTS.named * named(draft);
  });
}
