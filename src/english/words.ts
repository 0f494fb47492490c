import { compact, uniq } from "es-toolkit";
import pluralize from "pluralize";
import { COLOURS as PLAIN_COLOURS, type Colour } from "../image/colours.ts";

export const WORD = /[\p{L}\p{N}]+/gu;
export const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

const COLOURS = /^ (black|white|gr[ae]y|red|orange|yellow|green|blue|purple|pink|brown|tan|beige|silver|gold|blonde?)$/;
/** Like `isArticle`, it takes a token that starts a word, and so has a leading space. */
export const isColour = (token: string): boolean => COLOURS.test(token);

export const isArticle = (token: string): boolean => /^ (?:an?|some)$/.test(token);

export const namesASide = (text: string): boolean => /\b(left|right)\b/i.test(text);

export const namesChild = (noun: string): boolean =>
  /^(?:child|children|(?:kid|boy|girl|toddler|infant|teen|teenager|youngster|son|daughter)s?|bab(?:y|ies))$/i.test(
    noun,
  );

const FUNCTION_WORDS = new Set("a an and are at by for in is it of on or s the to with".split(" "));

/** The words that carry meaning, in the singular. */
export const stemsOf = (text: string): string[] =>
  wordsOf(text).flatMap((word) => (FUNCTION_WORDS.has(word) ? [] : word.length > 3 ? pluralize.singular(word) : word));

const SHADES: Record<string, Colour> = {
  gray: "grey",
  silver: "grey",
  cream: "white",
  maroon: "red",
  tan: "brown",
  beige: "brown",
  gold: "yellow",
  golden: "yellow",
  navy: "blue",
  teal: "green",
  turquoise: "blue",
  violet: "purple",
  lavender: "purple",
  magenta: "pink",
};

/** The colours that a text names, each by its plain name. */
export const coloursIn = (text: string): Colour[] =>
  uniq(
    compact(
      wordsOf(text).map((word) =>
        Object.hasOwn(SHADES, word) ? SHADES[word] : PLAIN_COLOURS.find((colour) => colour === word),
      ),
    ),
  );

export const NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");

/** Of one word, in letters or in digits. */
export const numberOf = (word: string): number | undefined =>
  /^\d+$/.test(word) ? Number(word) : NUMBERS.includes(word) ? NUMBERS.indexOf(word) : undefined;
