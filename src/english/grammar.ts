/** English touches on the model's words. */
import { upperFirst } from "es-toolkit";

const COLOURS = /^ (black|white|gr[ae]y|red|orange|yellow|green|blue|purple|pink|brown|tan|beige|silver|gold|blonde?)$/;
export const isColour = (token: string): boolean => COLOURS.test(token);

const NEEDS_MORE =
  /(?:[,-]|\b(?:an?|the|and|or|of|in|on|at|with|to|by|for|from|is|are|has|his|her|their|its|that|while))$/i;
export const endsMidPhrase = (text: string): boolean => NEEDS_MORE.test(text.trim());

/** One sentence, with a capital, a full stop, and no dangling words. */
export function sentence(text: string): string {
  let words = text
    .replace(/\s+/g, " ")
    .replace(/[\s.]+$/, "")
    .trim();
  while (endsMidPhrase(words)) words = words.replace(NEEDS_MORE, "").trim();
  return words && `${upperFirst(words.replace(/\b(a) (?=[aeio])(?!one|eu)/gi, "$1n "))}.`;
}

/** A glance is too small to read by, so what a caption says is written somewhere is a guess. */
export const withoutQuotation = (caption: string): string =>
  caption.replace(/\s(?:(?:that|which)\s)?(?:says|saying|reads|(?:has|with) the words?)\b(?! an? ).*|\s".*/, "");

const NEUTRAL: [RegExp, string][] = [
  [/\b(?:wo)?man's\b/gi, "person's"],
  [
    /\b(?:man|woman|guy|lady|gentleman|businessman|businesswoman|(?<=\b(?:an?|young) )(?:fe)?male(?= (?:\w+ing|in|is|with|on)\b))\b/gi,
    "person",
  ],
  [/\b(?:men|women|guys|ladies|gentlemen|businessmen|males|females)\b/gi, "people"],
  [/\b(?:boy|girl|son|daughter)\b/gi, "child"],
  [/\b(?:boys|girls|sons|daughters)\b/gi, "children"],
  [/\b(?:mother|father|mom|dad)\b/gi, "parent"],
  [/\b(?:fe)?male /gi, ""],
  [/\bpolice(?:wo)?man\b/gi, "police officer"],
  [/\bs?he is\b/gi, "they are"],
  [/\bs?he has\b/gi, "they have"],
  [/\bs?he\b/gi, "the person"],
  [/\b(?:him|her)self\b/gi, "themselves"],
  [/\b(?:him|her(?=[.,]|$| (?:and|in|on|with|while)\b))\b/gi, "them"],
  [/\b(?:his|her)\b/gi, "their"],
  [/\ba person and (?:a )?person is\b/gi, "two people are"],
  [/\b(?:a )?person and (?:a )?person\b/gi, "two people"],
  [/\b(?:a )?child and (?:a )?child\b/gi, "two children"],
  [/\b(people|children) and \1\b/gi, "$1"],
];

/** We cannot know anyone's gender from a picture. The user's own words, such as a dog called Lady, stay. */
export function withoutGender(text: string, kept: string[] = []): string {
  return NEUTRAL.reduce(
    (result, [pattern, neutral]) =>
      result.replace(pattern, (match: string, group: string) => {
        if (kept.some((term) => term.split(" ").includes(match))) return match;
        const words = neutral.replace("$1", () => group);
        return /^\p{Lu}/u.test(match) ? upperFirst(words) : words;
      }),
    text,
  );
}

const MASS_NOUN = /^(?:an?|some) (?!.* of )(?=(?:.* )?(?:grass|hair|sand|snow|water|pavement|food|rain|wine)$)/;

/** A lone noun phrase, with the article that its noun takes. */
export const withFittingArticle = (phrase: string): string =>
  phrase.replace(MASS_NOUN, "").replace(/^a (?=(?:sky|floor|ceiling|sun)$)/, "the ");

export const listed = (phrases: string[]): string => new Intl.ListFormat("en-GB").format(phrases);

export const WORD = /[\p{L}\p{N}]+/gu;
export const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];
