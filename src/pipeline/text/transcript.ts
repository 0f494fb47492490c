/** The captioner's reading as words, each with how sure it was. */
import type { Completion } from "../../models/base/generate.ts";
import { isKnown } from "./spelling.ts";
import type { Dictionary } from "./traineddata.ts";
import { lettersOf } from "./word.ts";

export interface Said {
  text: string;
  /** That of its least likely token with letters in it. */
  probability: number;
  /** Whether a dictionary has it. */
  known: boolean;
}

export function wordsSaid({ text, tokens }: Completion, dictionary: Dictionary): Said[] {
  // Tokens also hold the closing quotation mark, and parts of characters, so only letters are counted off.
  const chances = tokens.flatMap(({ text, probability }) => [...lettersOf(text)].map(() => probability));
  return (text.match(/\S+/g) ?? []).map((word) => ({
    text: word,
    known: isKnown(word, dictionary),
    probability: Math.min(1, ...chances.splice(0, [...lettersOf(word)].length)),
  }));
}
