/** Eyes, windows and icons are read as "oo", "11" and "X". So a very short line counts only in company, as on an axis or in a table. */
import { uniq } from "es-toolkit";
import { gaps } from "../../image/geometry.ts";
import { isQuoted, isSure, lettersOf, sizeOf, tidied, wordsIn, type Line } from "./word.ts";

const SAME_HEIGHT = 1.35;
/** How many different figures, or different single letters, of one size make a series. */
const SERIES = { figures: 3, letters: 4 };

const isSubstantial = ({ words, evident }: Line): boolean =>
  evident ||
  words.some((word) => isQuoted(word) && sizeOf([word]) >= 3) ||
  sizeOf(words.filter((word) => word.glued && isQuoted(word))) >= 3;

export function withoutStrays(lines: Line[]): Line[] {
  return lines.filter((line) => {
    if (isSubstantial(line)) return true;
    const words = tidied(line.words);
    // It is not quoted as it stands, but the captioner may yet bear it out.
    if (!words.some(isQuoted)) return sizeOf(words) > 3;
    if (!words.every(isSure)) return false;
    const alike = lines.filter(
      (other) =>
        other.words.some(isSure) && Math.max(other.height / line.height, line.height / other.height) < SAME_HEIGHT,
    );
    const text = words.map(({ text }) => text).join("");
    if (/\d/.test(text)) return variety(alike, /\d/) >= (text.length > 2 ? 1 : text.length > 1 ? 2 : SERIES.figures);
    if (sizeOf(words) < 2)
      return (
        variety(
          alike.filter((other) => sizeOf(other.words) === 1),
          /\p{Lu}/u,
        ) >= SERIES.letters
      );
    const neighbours = alike.filter((other) => other !== line && isSubstantial(other));
    const goesOn = neighbours.some(({ box }) => !gaps(box, line.box)[0] && gaps(box, line.box)[1] < line.height);
    return words.every(({ known }) => known) && (goesOn || (neighbours.length > 0 && !/^\p{Ll}/u.test(text)));
  });
}

const variety = (lines: Line[], pattern: RegExp): number =>
  uniq(wordsIn(lines).flatMap(({ text }) => (pattern.test(text) ? lettersOf(text) : []))).length;
