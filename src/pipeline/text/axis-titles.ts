/** The title that runs up the side of a chart, whose letters would else be read across as figures. */
import type { Language } from "../../shared/languages.ts";
import { covers } from "./find-lines.ts";
import type { Page } from "./page.ts";
import { readPrint } from "./print.ts";
import { inPicture } from "./turn.ts";
import { isSure, sizeOf, type Line } from "./word.ts";

const LINES = 4;
const MIN_LETTERS = 5;

/** `sideways` is the same picture as `page`, turned clockwise. */
export async function withAxisTitles(
  page: Page,
  lines: Line[],
  sideways: Page,
  languages: Language[],
  signal?: AbortSignal,
): Promise<{ lines: Line[]; titles: Line[] }> {
  const found = await readPrint(sideways, languages, signal, sideways.sample(LINES));
  const titles = found.filter(
    ({ words }) =>
      sizeOf(words.filter((word) => word.known && isSure(word) && /\p{L}{3}/u.test(word.text))) >=
      Math.max(MIN_LETTERS, sizeOf(words) / 2),
  );
  const places = titles.map(({ box }) => inPicture(box, sideways.frame));
  const others = lines.map((line) => ({
    ...line,
    words: line.words.filter(({ box }) => !places.some((place) => covers(place, inPicture(box, page.frame)))),
  }));
  return { lines: others.filter(({ words }) => words.length), titles };
}
