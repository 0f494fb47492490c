/** The data that a chart prints. A figure counts only where the size of its bar, or the sum of a pie, bears it out. */
import type { Colour } from "../../image/colours.ts";
import type { Picture } from "../../image/picture.ts";
import type { TextBlock } from "../text/reading.ts";
import { barTable } from "./bar-table.ts";
import type { LookAt } from "./close-reading.ts";
import { pieTable } from "./pie-table.ts";
import { wordsIn } from "./print.ts";

export interface Cell {
  /** Which label it is under, counting in reading order. */
  group: number;
  label?: string;
  series?: string;
  colour?: Colour;
  /** Its bar's length, or its share of a pie. It ranks cells even where no figure is printed. */
  size: number;
  figure?: { text: string; value: number };
}

export interface Table {
  form: "upright" | "lying" | "pie";
  cells: Cell[];
}

export async function tableOf(
  picture: Picture,
  print: TextBlock[],
  isPie: boolean,
  lookAt: LookAt,
): Promise<Table | undefined> {
  const words = wordsIn(print, picture);
  return isPie ? pieTable(words) : barTable(picture, words, lookAt);
}
