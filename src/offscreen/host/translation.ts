import { delay } from "es-toolkit";
import { readersLanguage, translatorApi, type Languages, type Translator } from "../../browser/translator.ts";
import { maskTerms } from "../../english/grammar.ts";
import type { Description } from "../../shared/description.ts";
import type { Worded } from "../../shared/protocol.ts";
import type { Wording } from "../../shared/settings.ts";

/** Puts the model's words into the reader's language. Where that cannot be done, the English stands, and is never kept as a translation. */
const POLL_MS = 2000;

export class Translation {
  private readonly translators = new Map<string, Promise<Translator | undefined>>();
  private awaiting = false;

  /** `onReady` is called when a language that was still downloading has come. */
  constructor(private readonly onReady: () => void) {}

  async of(description: Description, { translate }: Wording): Promise<Worded> {
    const language = translate && readersLanguage();
    const passages = description.passages.filter(({ topic }) => topic !== "text");
    if (!language || !passages.some(({ source }) => source === "model")) return description;
    const languages = { sourceLanguage: "en", targetLanguage: language };
    const translator = await this.translator(languages);
    if (!translator) {
      void this.awaitDownload(languages);
      return description;
    }
    const terms = description.regions.flatMap(({ taught, label }) => (taught ? label : []));
    try {
      const parts = passages.map(({ source, text }) =>
        source === "model" ? sparingly(translator, terms, text) : text,
      );
      return { ...description, translation: { text: (await Promise.all(parts)).join(" "), language } };
    } catch {
      this.translators.clear();
      return description;
    }
  }

  /** The model understands English only. */
  async inEnglish(question: string, { translate }: Wording): Promise<string> {
    const language = translate && readersLanguage();
    const translator = language && (await this.translator({ sourceLanguage: language, targetLanguage: "en" }));
    return translator ? translator.translate(question).catch(() => question) : question;
  }

  private async translator(languages: Languages): Promise<Translator | undefined> {
    const [api, key] = [translatorApi(), JSON.stringify(languages)];
    if (!this.translators.has(key) && (await api?.availability(languages)) === "available")
      this.translators.set(
        key,
        api!.create(languages).catch(() => void this.translators.delete(key)),
      );
    return this.translators.get(key);
  }

  private async awaitDownload(languages: Languages): Promise<void> {
    if (this.awaiting || !translatorApi()) return;
    this.awaiting = true;
    while ((await translatorApi()!.availability(languages)) !== "unavailable") {
      await delay(POLL_MS);
      if (!(await this.translator(languages))) continue;
      this.onReady();
      break;
    }
    this.awaiting = false;
  }
}

/** The user's own words must come through as they are. */
async function sparingly(translator: Translator, terms: string[], text: string): Promise<string> {
  const { masked, unmask } = maskTerms(terms, text);
  const translated = unmask(await translator.translate(masked));
  return terms.every((term) => translated.includes(term) === text.includes(term)) ? translated : text;
}
