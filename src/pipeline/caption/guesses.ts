/** What a beam will likely say next, told from its plan alone, so that one run of the decoder can check several tokens. */
import { isEqual, range } from "es-toolkit";
import { isArticle } from "../../english/words.ts";
import type { Tokenizer } from "../../models/base/vision-language.ts";
import type { Pointer } from "./pointer.ts";

const OPENING = " A";

/** The tokens that follow `piece` up to the end of its label, and whether they reach it. */
export function guessedTokens(
  piece: number[],
  { label, region }: Pointer,
  isFirst: boolean,
  tokenizer: Tokenizer,
): { ids: number[]; endsLabel: boolean } {
  const opening = isFirst && !piece.length ? tokenizer.encode(OPENING) : [];
  const said = [...piece, ...opening];
  const spelling = label ? tokenizer.encode(` ${label}`) : [];
  const begun = range(spelling.length, 0, -1).find((count) => isEqual(said.slice(-count), spelling.slice(0, count)));
  // People are seldom called by their label.
  const isDue = label && region?.category !== "people" && isArticle(tokenizer.decode(said.slice(-1)).toLowerCase());
  return begun || isDue
    ? { ids: [...opening, ...spelling.slice(begun)], endsLabel: true }
    : { ids: opening, endsLabel: false };
}
