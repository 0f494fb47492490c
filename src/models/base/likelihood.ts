/** How likely the base model finds given answers, with no LoRA. All are scored in one run, which shares their beginnings. */
import { sumBy } from "es-toolkit";
import type { Floats } from "../../onnx/tensor.ts";
import { nextTokens } from "./logits.ts";
import { rowsOf, type Branch, type RowPath } from "./rows.ts";
import type { VisionLanguageModel } from "./vision-language.ts";
import type { Exchange } from "../../shared/description.ts";

export interface Choice {
  question: string;
  opening?: string;
  earlier?: Exchange;
  answers: string[];
}

/** For a token too unlikely to be listed. */
const FLOOR = 1e-6;

/** For each choice, the log probability of each of its answers. */
export async function likelihoods(model: VisionLanguageModel, image: Floats, choices: Choice[]): Promise<number[][]> {
  const { tokenizer } = model;
  const cache = await model.continue(image);
  const branches: Branch[] = [];
  const paths: RowPath[] = [];
  const known = new Map<string, number>();
  let length = cache.start.length;
  /** The branch that feeds `ids` after another, made if it is new. */
  const branch = (parent: number, ids: number[]): number => {
    const key = `${parent}:${ids}`;
    if (!known.has(key)) {
      const after = paths[parent] ?? cache.start;
      known.set(key, branches.push({ after, rows: rowsOf(tokenizer, ids) }) - 1);
      paths.push([...after, ...ids.map(() => length++)]);
    }
    return known.get(key)!;
  };
  const steps = choices.map(({ question, opening, earlier, answers }) =>
    answers.map((answer) => {
      const ids = tokenizer.encode(answer);
      let from = branch(-1, model.prompt(question, opening, earlier));
      return ids.map((id, index) => ({ id, from: index ? (from = branch(from, [ids[index - 1]])) : from }));
    }),
  );
  const options = (await cache.extend(branches)).map(({ logits }) => nextTokens(logits));
  const logProbability = ({ id, from }: { id: number; from: number }): number =>
    Math.log(options[from].find((option) => option.id === id)?.probability ?? FLOOR);
  return steps.map((answers) => answers.map((answer) => sumBy(answer, logProbability)));
}
