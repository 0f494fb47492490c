/** Repairs to the captioner's English. They are for captions only: never a quotation, an answer or the user's words. */
import { escapeRegExp, upperFirst } from "es-toolkit";
import pluralize from "pluralize";
import { wordsOf } from "./words.ts";

const NEEDS_MORE =
  /(?:[,-]|\b(?:an?|the|and|or|of|in|on|at|with|to|by|for|from|is|are|has|his|her|their|its|that|while|as|into|onto|near|under))$/i;
export const endsMidPhrase = (text: string): boolean => NEEDS_MORE.test(text.trim());

export const withAn = (text: string): string =>
  text.replace(/\b(a) (?=[aeiou]|hour)(?!one|eu|u[krst][aeiou]|uni|u[fs]\w?\b)/gi, "$1n ");

/** One sentence, with a capital, a full stop, and no dangling words. */
export function sentence(text: string): string {
  let words = text
    .replace(/\s+/g, " ")
    .replace(/[\s.]+$/, "")
    .trim();
  while (endsMidPhrase(words)) words = words.replace(NEEDS_MORE, "").trim();
  return words && `${upperFirst(withAn(words))}.`;
}

/** Low resolution is too coarse to read at, so what a caption says is written somewhere is a guess. */
export const withoutQuotation = (caption: string): string =>
  caption.replace(
    /\s(?:(?:that|which)\s(?:is\s|are\s)?)?(?:labell?ed|says|saying|reads|(?:has|with) the (?:words?|title|number)|titled)\b(?! an? ).*|\s".*/,
    "",
  );

const MASS_NOUN = /^(?:an?|some) (?!.* of )(?=(?:.* )?(?:grass|hair|sand|snow|water|pavement|food|rain|wine)$)/;

const isPluralOnly = (noun: string): boolean => pluralize.isPlural(noun) && !pluralize.isSingular(noun);

/** A lone noun phrase, with the article that its noun takes. */
export const withFittingArticle = (phrase: string): string =>
  withAn(phrase)
    .replace(MASS_NOUN, "")
    .replace(/^an? (?!.* of |.*\bfew )(?=.*\b(\w+)$)/, (article, noun: string) => (isPluralOnly(noun) ? "" : article))
    .replace(/^a (?=(?:sky|floor|ceiling|sun)$)/, "the ");

/** Mends a list that was cut short: "trees, grass" → "trees and grass". */
export const withLastAnd = (text: string): string =>
  text.replace(/(?<=\b(?:is|are|with|wearing) .*), (?!.*(?:,|\b(?:and|with|in|on)\b))/, " and ");

export const listed = (phrases: string[]): string => new Intl.ListFormat("en-GB").format(phrases);

/** Each term becomes one word that no rule knows. It keeps the first letter, which "a" and "an" depend on. */
export function maskTerms(terms: string[], text: string): { masked: string; unmask(changed: string): string } {
  const longestFirst = terms.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  const pattern = new RegExp(`(?<!\\p{L})(?:${longestFirst.join("|")})(?!\\p{L})`, "gu");
  return {
    masked: terms.length ? text.replace(pattern, (term) => `${[...term][0]}_${terms.indexOf(term)}_`) : text,
    unmask: (changed) => changed.replace(/._(\d+)_/gu, (standIn, index: string) => terms[Number(index)] ?? standIn),
  };
}

/** Whether a stretch of words says one twice, as a decoder in a loop does: "a white fluffy white". */
export function stutters(text: string): boolean {
  const words = wordsOf(text).filter((word) => !endsMidPhrase(word));
  return new Set(words).size < words.length;
}

/** "A petal of a petal". Of people, "a man next to a man" is sound. */
export const repeatsPhrase = (text: string): boolean => /\b(an? \w+) (?:of|on|in|with) \1\b(?! \w+$)/i.test(text);

/** Drops "a" before a noun that takes none: "a red roses". */
export const withoutArticle = (text: string, noun: { start: number }): string =>
  text
    .slice(0, noun.start)
    .replace(/\ban? ((?:\S+ ){0,2})$/i, (all, words: string) => (words.split(" ").some(endsMidPhrase) ? all : words)) +
  text.slice(noun.start);

/** "a drawing of a horse" → "a horse", for a caption whose kind of picture is said apart. */
export const withoutMedium = (caption: string): string =>
  caption.replace(/^an? (?:\w+ ){0,3}?(?:image|picture|photo|drawing|painting|cartoon|illustration) of /i, "");
