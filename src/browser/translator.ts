/** The browser's on-device translator, which only some have. */
export interface Languages {
  sourceLanguage: string;
  targetLanguage: string;
}

export interface Translator {
  translate(text: string): Promise<string>;
}

interface TranslatorApi {
  availability(languages: Languages): Promise<"unavailable" | "downloadable" | "downloading" | "available">;
  create(languages: Languages): Promise<Translator>;
}

export const translatorApi = (): TranslatorApi | undefined => (globalThis as { Translator?: TranslatorApi }).Translator;

/** Nothing for readers of English. */
export const readersLanguage = (): string | undefined =>
  navigator.language.startsWith("en") ? undefined : navigator.language;
