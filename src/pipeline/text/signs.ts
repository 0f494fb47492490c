/** Small signs that Tesseract gets wrong, and that the ink itself settles: decimal points, bullets, and "I" as a bare stroke. */
import { median, sortBy } from "es-toolkit";
import { centre } from "../../image/geometry.ts";
import { blobsOf, type Blob } from "./blobs.ts";
import { heightOf, widthOf } from "./grey.ts";
import type { Strip } from "./strip.ts";
import type { Word } from "./word.ts";

/** A small point is fainter than the figures beside it, or runs into them. */
const LEVELS = [128, 190, 70];
const SOLID = 0.7;
const SEEN = 0.95;

export function withSigns(words: Word[], strip: Strip): Word[] {
  const inks = LEVELS.map((level) => sortBy(blobsOf(strip, level), [({ box }) => box[0]]));
  const inkOf = ({ box }: Word, blobs: Blob[]): Blob[] =>
    blobs.filter((blob) => {
      const [x] = centre(strip.boxOf(blob.box[0], blob.box[2]));
      return x >= box[0] && x <= box[2];
    });
  return inCapitals(words).map((word, index) => {
    if (/^\D?\d{2,}\D?$/.test(word.text))
      return inks.map((blobs) => withPoint(word, inkOf(word, blobs))).find(Boolean) ?? word;
    // After a figure, it is a litre.
    if (word.text === "l" && /\d$/.test(words[index - 1]?.text ?? "")) return word;
    const [blob, ...more] = inkOf(word, inks[0]);
    const text =
      word.text.length <= 2 && blob && !more.length && words.length > 1 ? solidSign(word, blob, inks[0]) : undefined;
    return text ? { ...word, text, confidence: SEEN } : word;
  });
}

/** Some small letters differ from their capitals only in size, and OCR writes "YoU". */
function inCapitals(words: Word[]): Word[] {
  const text = words.map(({ text }) => text).join("");
  const isShouted = /\p{Lu}{5}/u.test(text) && !/(?![cosuvwxz])\p{Ll}/u.test(text);
  return isShouted
    ? words.map((word) => (/^\p{Lu}/u.test(word.text) ? { ...word, text: word.text.toUpperCase() } : word))
    : words;
}

/** "4.1" read as "41" is worse than a gap, and becomes one where the point cannot be placed. */
function withPoint(word: Word, blobs: Blob[]): Word | undefined {
  const height = Math.max(...blobs.map(({ box }) => heightOf(box)));
  const figures = blobs.filter(({ box }) => heightOf(box) > 0.7 * height);
  if (figures.length < 2 || /[.,]/.test(word.text)) return undefined;
  const baseline = median(figures.map(({ box }) => box[3]));
  const point = blobs.find(
    ({ box, area }) =>
      area > 0.008 * height ** 2 &&
      widthOf(box) < 0.32 * height &&
      box[1] > baseline - 0.32 * height &&
      box[1] < baseline &&
      box[0] > centre(figures[0].box)[0] &&
      box[2] < figures.at(-1)!.box[0] + 0.1 * height,
  );
  if (!point) return undefined;
  const before = figures.filter(({ box }) => centre(box)[0] < point.box[0]).length;
  if (!figures[before] || figures[before].box[0] - figures[before - 1].box[2] < 0.22 * height) return undefined;
  if (figures.length !== word.text.length || !/\d\d/.test(word.text.slice(before - 1, before + 1)))
    return { ...word, confidence: 0 };
  const sign = point.box[3] > baseline + 0.12 * height ? "," : ".";
  return { ...word, text: `${word.text.slice(0, before)}${sign}${word.text.slice(before)}` };
}

function solidSign({ text }: Word, { box, area }: Blob, line: Blob[]): string | undefined {
  const [width, height] = [widthOf(box), heightOf(box)];
  if (area < SOLID * width * height) return undefined;
  const letters = line.filter((other) => heightOf(other.box) > 0.5 * height);
  const baseline = median(line.map((other) => other.box[3]));
  // A divider reaches below the line.
  if (height > 2.5 * width)
    return /^[|l]$/.test(text) && letters.length > 1 && Math.abs(box[3] - baseline) < 0.08 * height ? "I" : undefined;
  const isDisc = width < 1.3 * height && height < 1.3 * width && area > 0.74 * width * height;
  const isRaised = centre(box)[1] < baseline - 0.4 * height;
  // A tiny letter or asterisk can be solid too.
  return isDisc && isRaised && /^[eoO]?[^\p{L}\d*]*$/u.test(text) ? "•" : undefined;
}
