/** Finds which way up a picture's text is. */
import { median, memoize } from "es-toolkit";
import type { Picture } from "../../image/picture.ts";
import type { Language } from "../../shared/languages.ts";
import { chooseLanguages, type Choice } from "./choose-languages.ts";
import { pageOf } from "./grey.ts";
import type { Ocr } from "./ocr.ts";
import { Page } from "./page.ts";

/** The picture after so many quarter turns anticlockwise, and made level. */
export type Pages = (quarters: number) => Page;

/** A page is upright if this share of its likeliest lines is read. Another way up must be read `lead` times as well. */
const UPRIGHT = { share: 0.4, lead: 2, letters: 8 };
/** Steeper lines than this are found only in pieces. */
const SLANT = { slope: 0.05, lines: 5 };

export function pagesOf(ocr: Ocr, picture: Picture): Pages {
  const grey = pageOf(picture);
  return memoize((quarters: number) => {
    const page = new Page(ocr, grey, { quarters, slope: 0 });
    const slope = median(page.sample(SLANT.lines).map(({ slope }) => slope));
    return Math.abs(slope) > SLANT.slope ? new Page(ocr, grey, { quarters, slope }) : page;
  });
}

export async function upright(pages: Pages, asked: Language[], signal?: AbortSignal): Promise<Choice & { page: Page }> {
  const attempt = async (quarters: number): Promise<Choice & { page: Page }> => ({
    page: pages(quarters),
    ...(await chooseLanguages(pages(quarters), asked, signal)),
  });
  let best = await attempt(0);
  for (const quarters of [1, 3, 2]) {
    // Japanese in columns can be read across too, as nonsense.
    const mayBeColumns = quarters === 1 && best.languages[0] === "ja";
    if (best.sure >= Math.max(UPRIGHT.letters / 2, UPRIGHT.share * best.letters) && !mayBeColumns) break;
    // Upside down, a page shows the same lines.
    if (quarters > 1 && !pages(quarters - 2).sample(1).length) continue;
    const other = await attempt(quarters);
    if (other.sure >= Math.max(UPRIGHT.letters, UPRIGHT.lead * best.sure, UPRIGHT.share * other.letters)) best = other;
  }
  return best;
}
