/** What each step of a long description works from, and what it gives. */
import { difference } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import { fixedPhrase, type PhraseKey } from "../../english/phrases.ts";
import { stemsOf } from "../../english/words.ts";
import type { Box } from "../../image/geometry.ts";
import type { Picture } from "../../image/picture.ts";
import { passage, type Parts, type Passage, type Told } from "../../shared/description.ts";
import type { Analysis } from "../analysis/analysis.ts";
import type { Look } from "../analysis/look.ts";
import type { Captioner } from "../caption/captioner.ts";
import { blockText, type ReadOptions, type TextBlock } from "../text/reading.ts";

export interface Context {
  analysis: Analysis;
  told: Told;
  options: ReadOptions;
  lexicon: Lexicon;
  captioner: Captioner;
  /** What a picture would be named at the default level. */
  caption(analysis: Analysis): Promise<Parts>;
  /** The quick look that an analysis has taken already. */
  glance(analysis: Analysis): Look;
  /** The picture at full resolution. */
  look(): Promise<Look>;
  /** The same, of the part that was analysed. */
  lookAtView(): Promise<Look>;
  /** The same, of a picture made from it. */
  lookAt(picture: Picture): Promise<Look>;
  /** A part of the picture, analysed as a picture of its own. */
  closeUp(part: Box): Promise<Analysis>;
}

/** It gives no passage where it has nothing to say. */
export type Step = (context: Context) => Promise<Passage[] | Parts>;

/** Whether a text brings so many words that the reader has not heard. */
export const isNews = (text: string, told: Told, words = 1): boolean =>
  difference(stemsOf(text), stemsOf(told.map((item) => item.text).join(" "))).length >= words;

export const detail = (text: string, regions?: { id: string }[]): Passage => passage("model", "detail", text, regions);

export const stated = (key: PhraseKey, ...values: string[]): Passage => detail(fixedPhrase(key, ...values));

export const quoted = (text: string, language?: string): Passage => ({
  ...passage("picture", "quotation", `“${text}”`),
  language,
});

export const quotedBlock = (block: TextBlock): Passage => quoted(blockText(block), block.language);
