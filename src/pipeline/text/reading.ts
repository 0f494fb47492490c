/** The text of a picture as it is written. Boxes are fractions of the whole picture, and absent where no word was located. */
import type { Box } from "../../image/geometry.ts";

/** How likely a picture is to hold text, by the look of it. */
export type TextChance = "none" | "possible" | "likely";

export interface TextWord {
  text: string;
  box: Box;
  /** From 0 to 1. */
  confidence: number;
}

export interface TextLine {
  /** `GAP` stands in it for words that could not be read, and a tab parts the cells of a row. */
  text: string;
  box?: Box;
  /** Those that were both read and located. */
  words?: TextWord[];
}

/** Lines that belong together: a paragraph, a table, a label or a speech bubble. */
export interface TextBlock {
  lines: TextLine[];
  box?: Box;
  /** BCP 47. */
  language?: string;
}

export interface Reading {
  /** In reading order. */
  blocks: TextBlock[];
  /** Whether the picture plainly has text that is not in `blocks`. */
  unreadable: boolean;
}

export interface ReadOptions {
  signal?: AbortSignal;
  /** BCP 47. English is always read. */
  languages?: string[];
}

export const NO_TEXT: Reading = { blocks: [], unreadable: false };

export const blockText = ({ lines }: TextBlock): string => lines.map(({ text }) => text).join("\n");

/** One line of text for each line in the picture. */
export const plainText = ({ blocks }: Pick<Reading, "blocks">): string => blocks.map(blockText).join("\n");
