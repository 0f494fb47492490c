/** Answers a reader's question, or admits that it cannot. */
import { sumBy } from "es-toolkit";
import { sentence } from "../english/grammar.ts";
import type { Lexicon } from "../english/lexicon.ts";
import { certaintyOf, generate } from "../models/base/generate.ts";
import type { Language } from "../models/smolvlm/model.ts";
import type { Floats } from "../onnx/tensor.ts";

const UNSURE = "Unsure.";
const YES_OR_NO = /^\s*(is|are|was|were|does|do|did|has|have|can|could|any)\b/i;
/** The model leans towards yes, and a false yes invents something. */
const BARS = { yes: 0.8, no: 0.4, open: 0.45, absent: 0.03, doubted: 0.25, seen: 0.7 };

export async function answer(
  language: Language,
  lexicon: Lexicon,
  { image, presence }: { image: Floats; presence: Map<string, number> },
  question: string,
): Promise<string> {
  const asked = lexicon.mentions(question).map(({ label }) => label);
  const faintest = Math.min(
    1,
    ...asked.filter((label) => lexicon.isExhaustive(label)).map((label) => presence.get(label)!),
  );

  if (YES_OR_NO.test(question) && !/\bor\b|\b(tell|read|describe)\b/i.test(question)) {
    const { openings } = await generate(language, image, { question: `${question}\nAnswer yes or no.`, maxTokens: 1 });
    const mass = (word: string): number =>
      sumBy(openings, ({ id, probability }) =>
        language.tokens.text([id]).trim().toLowerCase() === word ? probability : 0,
      );
    const yes = mass("yes") / (mass("yes") + mass("no"));
    // The model also says no to things that the detector plainly sees.
    const seen = asked.some((label) => presence.get(label)! > BARS.seen);
    return yes < BARS.no && !seen ? "No." : yes > BARS.yes && faintest > BARS.doubted ? "Yes." : UNSURE;
  }
  // "What colour is the dog?" gets a colour from the model whether or not there is a dog.
  if (faintest < BARS.absent) return UNSURE;
  const query = { question: `${question}\nGive a very brief answer.`, maxTokens: 40, stop: /\.\s|\n/ };
  const { text, pieces, complete } = await generate(language, image, query);
  return (complete && certaintyOf(pieces) >= BARS.open && sentence(text)) || UNSURE;
}
