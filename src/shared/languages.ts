/** The languages in which a picture's text can be read, by their BCP 47 tags, each with Tesseract's model for it. */
import { compact, uniq } from "es-toolkit";

export const OCR_MODELS = {
  en: "eng",
  ar: "ara",
  ca: "cat",
  de: "deu",
  es: "spa",
  fr: "fra",
  he: "heb",
  hi: "hin",
  id: "ind",
  it: "ita",
  ja: "jpn",
  ko: "kor",
  nl: "nld",
  no: "nor",
  pl: "pol",
  pt: "por",
  ru: "rus",
  tr: "tur",
  uk: "ukr",
  vi: "vie",
  "zh-Hans": "chi_sim",
  "zh-Hant": "chi_tra",
} as const;

/** For Japanese that runs down the page. */
export const COLUMN_MODEL = "jpn_vert";

export type Language = keyof typeof OCR_MODELS;
export type OcrModel = (typeof OCR_MODELS)[Language] | typeof COLUMN_MODEL;
export const LANGUAGES = Object.keys(OCR_MODELS) as Language[];

/** Written forms that share a model. */
const FORMS: Record<string, Language> = { nb: "no", nn: "no" };

/** Ours for any tag, such as "pt" for "pt-BR" and "zh-Hant" for "zh-TW". A page's tag may be anything at all. */
export function languageOf(tag: string): Language | undefined {
  try {
    const { language, script } = new Intl.Locale(tag.replaceAll("_", "-")).maximize();
    return FORMS[language] ?? LANGUAGES.find((ours) => ours === language || ours === `${language}-${script}`);
  } catch {
    return undefined;
  }
}

export const readableLanguages = (tags: readonly string[]): Language[] =>
  uniq([...compact(tags.map(languageOf)), "en"]);

export const isLatin = (language: Language): boolean => new Intl.Locale(language).maximize().script === "Latn";
