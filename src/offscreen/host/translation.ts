import { memoize } from "es-toolkit";
import { readersLanguage, translatorApi, type Translator } from "../../browser/translator.ts";
import { captionOf, type Description } from "../../shared/description.ts";
import type { Worded } from "../../shared/protocol.ts";

const translatorFor = memoize((targetLanguage: string): Promise<Translator> =>
  translatorApi()!.create({ sourceLanguage: "en", targetLanguage }),
);

/** Translates the caption only: the picture's own text is a quotation. Where that fails, the English stands. */
export async function translated(description: Description): Promise<Worded> {
  const language = readersLanguage();
  if (!language || !translatorApi() || !captionOf(description)) return description;
  try {
    const text = await (await translatorFor(language)).translate(captionOf(description));
    return { ...description, translation: { text, language } };
  } catch {
    translatorFor.cache.clear();
    return description;
  }
}
