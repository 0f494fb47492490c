/** How likely the base model finds given answers, with no LoRA. All are scored in one run, which shares their beginnings. */
import { sumBy, uniq } from "es-toolkit";
import type { Floats } from "../../onnx/tensor.ts";
import { nextTokens } from "./logits.ts";
import { rowsOf } from "./rows.ts";
import { Sequences, stepsThrough, type TokenStep } from "./sequences.ts";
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
  const sequences = new Sequences(await model.continue(image));
  const steps = choices.map(({ question, opening, earlier, answers }) => {
    const ids = model.prompt(question, opening, earlier);
    const prompt = sequences.root.followedBy(ids.join(), rowsOf(tokenizer, ids));
    return answers.map((answer) => stepsThrough(tokenizer.encode(answer), prompt, (id) => rowsOf(tokenizer, [id])));
  });
  const wanted = uniq(steps.flat(2).map(({ after }) => after));
  const options = (await sequences.predict(wanted)).map(({ logits }) => nextTokens(logits));
  const logProbability = ({ id, after }: TokenStep): number =>
    Math.log(options[wanted.indexOf(after)].find((option) => option.id === id)?.probability ?? FLOOR);
  return steps.map((answers) => answers.map((answer) => sumBy(answer, logProbability)));
}
