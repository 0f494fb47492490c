/** Whether the things that a question takes for granted are in the picture. */
import { definiteNouns } from "../../english/noun-phrases.ts";
import { isThere } from "../../english/questions.ts";
import { stemsOf } from "../../english/words.ts";
import type { Evidence } from "./answer.ts";

/** A thing is absent where both models doubt it, and one of them strongly. Set on 105 questions about training pictures. */
const ABSENT = [
  { yes: 0.1, presence: 0.5 },
  { yes: 0.4, presence: 0.05 },
];

export async function hasFalsePremise(
  question: string,
  { look, lexicon, presence, printed }: Evidence,
): Promise<boolean> {
  const written = new Set(stemsOf(printed));
  const doubted = definiteNouns(question).flatMap((noun) => {
    const label = lexicon.mentions(noun).at(-1)?.label;
    const chance = label ? presence.get(label) : undefined;
    const isNamedInPrint = stemsOf(noun).every((stem) => written.has(stem));
    return chance !== undefined && chance < ABSENT[0].presence && !isNamedInPrint ? { noun, chance } : [];
  });
  const chances = await look.chancesOfYes(doubted.map(({ noun }) => isThere(`the ${noun}`)));
  return doubted.some(({ chance }, index) => ABSENT.some((bar) => chances[index] < bar.yes && chance < bar.presence));
}
