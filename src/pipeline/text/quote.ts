/** Decides what of a page may be quoted, and writes it down. */
import { countBy, maxBy, median, round, uniq } from "es-toolkit";
import { centre, enclose, type Box } from "../../image/geometry.ts";
import { isLatin, type Language } from "../../shared/languages.ts";
import { likeliest } from "./choose-languages.ts";
import { isRightToLeft } from "./combine.ts";
import { layOut, type Block } from "./layout.ts";
import type { Page } from "./page.ts";
import type { TextBlock, TextLine } from "./reading.ts";
import { rulesOn } from "./rules.ts";
import { hasForeignLetters, isQuoted, sizeOf, textOf, wordsIn, type Line } from "./word.ts";

/** In a script that OCR does not know, it is still sure of a word here and there. */
const LEGIBLE_SHARE = 0.5;

export function inReadingOrder(page: Page, lines: Line[]): Block<Line>[] {
  const slope = median(lines.map(({ slope }) => slope));
  const levelled = lines.map((line) => {
    const [x, y] = centre(line.box);
    const middle = y - slope * (x - page.grey.width / 2);
    return { line, box: [line.box[0], middle - line.height / 2, line.box[2], middle + line.height / 2] as Box };
  });
  const words = wordsIn(lines).filter(isQuoted);
  const rightToLeft = sizeOf(words.filter((word) => isRightToLeft([word]))) > sizeOf(words) / 2;
  return layOut(levelled, { isRuled: rulesOn(page.grey), rightToLeft }).map((rows) =>
    rows.map((row) => row.map(({ line }) => line)),
  );
}

export function isLegible(lines: Line[]): boolean {
  const words = wordsIn(lines.filter(({ evident, words }) => evident || words.some(isQuoted)));
  return sizeOf(words.filter(isQuoted)) > LEGIBLE_SHARE * sizeOf(words);
}

/** A tab parts the cells of a row. */
export function written(page: Page, rows: Block<Line>, languages: Language[]): TextBlock {
  const placed = (box: Box): Box => page.inPicture(box).map((edge) => round(edge, 4)) as Box;
  const lines = rows.map((cells): TextLine => ({
    text: cells.map(({ words }) => textOf(words)).join("\t"),
    box: placed(enclose(cells.map(({ box }) => box))),
    words: wordsIn(cells)
      .filter(isQuoted)
      .map(({ text, box, confidence }) => ({ text, box: placed(box), confidence })),
  }));
  return { lines, box: enclose(lines.map(({ box }) => box!)), language: languageIn(rows.flat(), languages) };
}

/** Most Latin models read each other's words, so the words themselves decide among them. */
function languageIn(lines: Line[], languages: Language[]): Language | undefined {
  const words = wordsIn(lines).filter(isQuoted);
  const text = words.map(({ text }) => text).join("");
  if (!/\p{L}/u.test(text)) return undefined;
  const counts = countBy(lines, ({ language }) => language);
  const readIn = uniq(lines.map(({ language }) => language));
  const commonest = (among: Language[]): Language | undefined => maxBy(among, (language) => counts[language]);
  if (/(?!\p{sc=Latn})\p{L}/u.test(text)) return commonest(readIn.filter((language) => !isLatin(language)));
  const latin = languages.filter(isLatin);
  if (hasForeignLetters(words))
    return commonest(readIn.filter((language) => language !== "en" && isLatin(language))) ?? latin[0];
  return likeliest(words, latin).at(0) ?? latin[0];
}
