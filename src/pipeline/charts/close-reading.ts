/** Has the captioner read a chart's figures, enlarged. In small print OCR loses decimal points, and no bar's length shows that. */
import { chunk } from "es-toolkit";
import { clip, overlap, type Box } from "../../image/geometry.ts";
import { resize, type Picture } from "../../image/picture.ts";
import type { Query } from "../../models/base/generate.ts";
import type { Look } from "../analysis/look.ts";
import { valueOf, type Figure, type Printed } from "./print.ts";

export type LookAt = (sheet: Picture) => Promise<Pick<Look, "say">>;

const SHEET = { side: 512, rows: 8, atMost: 3 };
/** The first keeps units, and the second keeps count better. */
const QUERIES: Query[] = [
  {
    question: "Read all the words in this image, from top to bottom.",
    opening: ' The text reads: "',
    stop: /"/,
    persistence: 0.06,
    maxTokens: 100,
  },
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
  const { side, rows } = SHEET;
  const data = new Uint8ClampedArray(side * side * 4).fill(255);
  spots.forEach((spot, row) => {
    const [across, down] = [spot[2] - spot[0], spot[3] - spot[1]];
    const scale = Math.min((0.72 * side) / rows / down, (side - 40) / across);
    const part = clip(spot.map((edge, at) => edge / (at % 2 ? picture.height : picture.width)));
    const large = resize(picture, Math.round(across * scale), Math.round(down * scale), part);
    const top = Math.round(((row + 0.14 + (rows - spots.length) / 2) * side) / rows);
    for (let y = 0; y < large.height; y++)
      data.set(large.data.subarray(y * large.width * 4, (y + 1) * large.width * 4), ((top + y) * side + 20) * 4);
  });
  return { width: side, height: side, data };
}
