/** Has the captioner read a chart's figures, enlarged. In small print OCR loses decimal points, and no bar's length shows that. */
import { chunk } from "es-toolkit";
import { inFractions, overlap, type Box } from "../../image/geometry.ts";
import { resize, type Picture } from "../../image/picture.ts";
import { pasted } from "../../image/sheet.ts";
import type { Query } from "../../models/base/generate.ts";
import type { Look } from "../analysis/look.ts";
import { READ_ALL } from "../text/lettering.ts";
import { valueOf, type Figure, type Printed } from "./print.ts";

export type LookAt = (sheet: Picture) => Promise<Pick<Look, "say">>;

/** `side` and `margin` are in pixels. A figure takes at most `filled` of its row's height, and has `above` over it. */
const SHEET = { side: 512, margin: 20, rows: 8, filled: 0.72, above: 0.14, atMost: 3 };
/** The first keeps units, and the second keeps count better. */
const QUERIES: Query[] = [
  { ...READ_ALL, stop: /"/ },
  {
    question: "List all the numbers in this image, from top to bottom.",
    opening: " The numbers are",
    stop: /\n/,
    maxTokens: 70,
  },
];
/** Not one in brackets, which is a note on the figure. */
const FIGURE = /(?<![(\d])[$€£]?\d(?:[\d,.]*\d)?%?(?: (?:m|b|tr)illion)?/g;

const plain = (text: string): string => text.replace(/[^\d.]/g, "");
/** The list tends to drop a last decimal. */
const agree = (read: string, listed: string): boolean =>
  plain(read) === plain(listed) || (listed.includes(".") && plain(read).slice(0, -1) === plain(listed));
const digitsOf = (text: string): string => text.replace(/\D/g, "");

/** A figure counts where two wordings agree on it, or one has the digits that OCR read there. */
export async function closeReading(
  picture: Picture,
  spots: Box[],
  words: Printed[],
  lookAt: LookAt,
): Promise<Figure[]> {
  const figures: Figure[] = [];
  const sheets = Math.ceil(spots.length / SHEET.rows);
  if (!sheets || sheets > SHEET.atMost) return [];
  for (const own of chunk(spots, Math.ceil(spots.length / sheets))) {
    const look = await lookAt(sheetOf(picture, own));
    const readings: string[][] = [];
    for (const query of QUERIES) readings.push((await look.say(query)).text.match(FIGURE) ?? []);
    for (const [row, box] of own.entries()) {
      const printed = digitsOf(words.flatMap((word) => (overlap(word.box, box) ? word.text : [])).join(""));
      const [first, second] = readings.map((texts) => texts[row] ?? "");
      const isInStep = readings.some(({ length }) => length === own.length);
      const borneOut = [first, second].filter((text) => text && printed === digitsOf(text));
      const text = isInStep && agree(first, second) ? first : borneOut.length === 1 ? borneOut[0] : "";
      if (text) figures.push({ text, box, value: valueOf(text), words: [] });
    }
  }
  return figures;
}

/** One under another, as large as fits. */
function sheetOf(picture: Picture, spots: Box[]): Picture {
  const { side, margin, rows, filled, above } = SHEET;
  const cuttings = spots.map((spot, row) => {
    const [across, down] = [spot[2] - spot[0], spot[3] - spot[1]];
    const scale = Math.min((filled * side) / rows / down, (side - 2 * margin) / across);
    return {
      picture: resize(picture, Math.round(across * scale), Math.round(down * scale), inFractions(spot, picture)),
      left: margin,
      top: Math.round(((row + above + (rows - spots.length) / 2) * side) / rows),
    };
  });
  return pasted(side, side, cuttings);
}
