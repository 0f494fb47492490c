/** Cuts the captioner's reading where it stops reading and starts making things up. */
import { wordsOf } from "../../english/words.ts";
import { certaintyOf, type Completion, type Token } from "../../models/base/generate.ts";

const CLAUSE_END = /[,.!?\n]/;
const MIN_CERTAINTY = {
  clause: 0.38,
  /** Where even the best token is less likely than this, the model has nothing before its eyes. */
  token: 0.065,
  /** A lone word may well stand twice, as in "No, no". */
  echo: 0.7,
};
/** An answer that never ends has mostly slipped into counting. */
const COUNTING_ON = /(\d+,?\s+){3}.*/s;

/** The reading up to the first clause that is a repeat, or a guess which OCR does not bear out. */
export function reliablePart(
  { text, tokens, complete }: Completion,
  ocrText: string,
): { text: string; certainty: number } {
  const recognised = new Set(wordsOf(ocrText));
  const kept: Token[] = [];
  for (const clause of clausesOf(tokens)) {
    const words = wordsOf(textOf(clause));
    const certainty = certaintyOf(wordy(clause));
    // The first clause answers to the bar for the whole reading instead.
    const weak = kept.length > 0 && certainty < MIN_CERTAINTY.clause;
    const wild = wordy(clause).some(({ probability }) => probability < MIN_CERTAINTY.token);
    if ((weak || wild) && !words.every((word) => recognised.has(word))) break;
    const again = ` ${wordsOf(textOf(kept)).join(" ")} `.includes(` ${words.join(" ")} `);
    if (again && (words.length > 1 || certainty < MIN_CERTAINTY.echo)) break;
    kept.push(...clause);
  }
  const sound = text.slice(0, textOf(kept).trim().length).replace(/,$/, "");
  return { text: complete ? sound : sound.replace(COUNTING_ON, ""), certainty: certaintyOf(wordy(kept)) };
}

const textOf = (tokens: Token[]): string => tokens.map(({ text }) => text).join("");

const wordy = (tokens: Token[]): Token[] => tokens.filter(({ text }) => wordsOf(text).length);

function clausesOf(tokens: Token[]): Token[][] {
  const clauses: Token[][] = [[]];
  for (const token of tokens) {
    clauses.at(-1)!.push(token);
    if (CLAUSE_END.test(token.text)) clauses.push([]);
  }
  return clauses;
}
