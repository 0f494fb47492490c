/** Answers a reader's question, or says why it cannot. The model's words are passed on as they are. */
import { sumBy } from "es-toolkit";
import type { Lexicon } from "../english/lexicon.ts";
import { fixedPhrase } from "../english/phrases.ts";
import { isYesOrNoQuestion } from "../english/words.ts";
import { certaintyOf, type Completion, type Query } from "../models/base/generate.ts";
import type { Tokenizer } from "../models/base/vision-language.ts";
import type { UnsureReason } from "../shared/description.ts";
import type { Presence } from "./regions/calibration.ts";

export type Answer = { text: string } | { unsure: UnsureReason };

const BARS = {
  /** The share of "yes" in yes and no. The model leans towards yes, and a false yes invents something. */
  yes: 0.8,
  no: 0.4,
  /** The certainty of an open answer. */
  open: 0.45,
  /** The detector's presence of what was asked about. */
  absent: 0.03,
  doubted: 0.25,
  seen: 0.7,
};

export interface Evidence {
  /** Asks the base model about the picture. */
  ask(query: Query): Promise<Completion>;
  tokenizer: Pick<Tokenizer, "decode">;
  lexicon: Lexicon;
  presence: Presence;
}

export async function answer(question: string, { ask, tokenizer, lexicon, presence }: Evidence): Promise<Answer> {
  const asked = lexicon.mentions(question).map(({ label }) => label);
  const faintest = Math.min(
    1,
    ...asked.filter((label) => lexicon.isExhaustive(label)).map((label) => presence.get(label)!),
  );

  if (isYesOrNoQuestion(question)) {
    const { openings } = await ask({ question: `${question}\nAnswer yes or no.`, maxTokens: 1 });
    const mass = (word: string): number =>
      sumBy(openings, ({ id, probability }) =>
        tokenizer.decode([id]).trim().toLowerCase() === word ? probability : 0,
      );
    const yes = mass("yes") / (mass("yes") + mass("no"));
    // The model also says no to things that the detector plainly sees.
    const seen = asked.some((label) => presence.get(label)! > BARS.seen);
    if (yes < BARS.no) return seen ? { unsure: "contradicted" } : { text: fixedPhrase("answerNo") };
    if (yes > BARS.yes) return faintest > BARS.doubted ? { text: fixedPhrase("answerYes") } : { unsure: "notDetected" };
    return { unsure: "lowProbability" };
  }
  // "What colour is the dog?" gets a colour from the model whether or not there is a dog.
  if (faintest < BARS.absent) return { unsure: "notDetected" };
  const query = { question: `${question}\nGive a very brief answer.`, maxTokens: 40, stop: /\.\s|\n/ };
  const { text, tokens, complete } = await ask(query);
  if (!text || !complete || certaintyOf(tokens) < BARS.open) return { unsure: "lowProbability" };
  return { text: /[.!?]$/.test(text) ? text : `${text}.` };
}
