/** One encoding of a picture, or of a part, and what the base model says when asked about it. */
import { sum } from "es-toolkit";
import { numberOf, wordsOf } from "../../english/words.ts";
import { generate, weakestOf, type Completion, type Query } from "../../models/base/generate.ts";
import { likelihoods, type Choice } from "../../models/base/likelihood.ts";
import type { VisionLanguageModel } from "../../models/base/vision-language.ts";
import type { Floats } from "../../onnx/tensor.ts";
import { throwIfCancelled } from "../../shared/cancellation.ts";
import { memory, type Remember } from "../../shared/memory.ts";
import type { Exchange } from "../../shared/description.ts";

/** Beyond this many, the model only estimates. */
const MOST_COUNTED = 6;
const SURE_OF_COUNT = 0.5;

/** What each encoding was asked, so that nothing is worked out twice. */
const answers = new WeakMap<Floats, Remember>();

export class Look {
  private readonly remember: Remember;

  constructor(
    private readonly model: VisionLanguageModel,
    private readonly image: Floats,
    private readonly signal?: AbortSignal,
  ) {
    answers.set(image, (this.remember = answers.get(image) ?? memory()));
  }

  say(query: Query): Promise<Completion> {
    return this.remember(JSON.stringify(query), () => generate(this.model, this.image, query, this.signal));
  }

  /** For each question, the share of yes in yes and no. */
  async chancesOfYes(questions: string[], earlier?: Exchange): Promise<number[]> {
    const choices = questions.map((question) => ({
      question: `${question}\nAnswer yes or no.`,
      answers: [" Yes", " yes", " No", " no"],
      earlier,
    }));
    return (await this.shares(choices)).map(([capital, small]) => capital + small);
  }

  /** For each choice, each answer's share of the probability that they have together. */
  async shares(choices: Choice[]): Promise<number[][]> {
    await throwIfCancelled(this.signal);
    const all = choices.length
      ? await this.remember(JSON.stringify(choices), () => likelihoods(this.model, this.image, choices))
      : [];
    return all.map((logs) => logs.map(Math.exp)).map((chances) => chances.map((chance) => chance / sum(chances)));
  }

  /** The answer to "How many…?", where it is small, and two wordings agree on it. */
  async count(question: string, earlier?: Exchange): Promise<number | undefined> {
    const ask = (words: string): Promise<Completion> =>
      this.say({ question: words, earlier, maxTokens: 12, stop: /[.\n]/ });
    const numberIn = ({ text }: Completion): number | undefined =>
      wordsOf(text)
        .map((word) => (/^(no|none)$/.test(word) ? 0 : numberOf(word)))
        .find((number) => number !== undefined);
    const first = await ask(`${question}\nGive a very brief answer.`);
    const count = numberIn(first);
    if (count === undefined || count > MOST_COUNTED || weakestOf(first.tokens) < SURE_OF_COUNT) return undefined;
    return numberIn(await ask(`${question}\nAnswer with a single number.`)) === count ? count : undefined;
  }
}
