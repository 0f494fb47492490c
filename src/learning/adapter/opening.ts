/** The words that a user puts before a photo's first thing, such as "Photo:". Nothing else of a sentence is theirs to change. */
import { lowerFirst } from "es-toolkit";
import { withoutMedium } from "../../english/grammar.ts";
import { is, isPlaceDateOrBrand, tag } from "../../english/tagger.ts";
import type { Correction } from "../../shared/correction.ts";
import type { Parts } from "../../shared/description.ts";
import type { English } from "../words/suggest.ts";

export interface Opening {
  text: string;
  /** Whether the sentence after it starts with a capital. */
  keepsCapital: boolean;
}

const MAX_WORDS = 6;

/** Nothing where it makes a claim, since no adjective, number, place or action could be checked in a new picture. */
export function openingOf(
  { caption, original, word }: Pick<Correction, "caption" | "original" | "word">,
  { lexicon, vocabulary }: English,
): Opening | undefined {
  const [noun, named] = [lexicon.nounsIn(caption).at(0)?.start ?? -1, word ? caption.indexOf(word.text) : -1];
  // Our own sentence may start before its first thing: "a close up of".
  const ours = caption.toLowerCase().indexOf(original.toLowerCase().split(" ", 3).join(" "));
  const starts = [noun, named, ours];
  const thing = Math.min(...starts.filter((start) => start >= 0));
  const words = tag(caption).filter(({ start }) => start <= thing);
  // The first thing's own phrase starts at its determiner, or after a mark or a word that introduces it.
  const phrase = words.findLastIndex(
    (own, index) =>
      is(own, "Determiner", "Cardinal") || words[index - 1]?.closes || is(words[index - 1], "Preposition", "Copula"),
  );
  if (thing === Infinity || phrase < 1 || phrase > MAX_WORDS) return undefined;
  const text = caption.slice(0, words[phrase].start).trim();
  const isPlain = words.slice(0, phrase).every((own) => {
    const lower = own.text.toLowerCase();
    const isProper = isPlaceDateOrBrand(own) || vocabulary.proper.has(lower);
    return vocabulary.common.has(lower) && !isProper && !is(own, "Value", "Adjective", "Gerund");
  });
  // Of two words such as "blurry photo" or "wedding picture", the first describes.
  const full = words
    .slice(0, phrase)
    .filter((own) => !is(own, "Determiner", "Preposition", "Pronoun", "Copula", "There"));
  const describes = full.length > (is(full.at(-1), "Verb") ? 2 : 1);
  if (!isPlain || describes || original.startsWith(text)) return undefined;
  return { text, keepsCapital: words[phrase].start !== named && /^\p{Lu}/u.test(words[phrase].text) };
}

/** A caption that is only a guess, or that says its medium itself, stays as it is. */
export function withOpening(parts: Parts, { text: opening, keepsCapital }: Opening): Parts {
  const opened = (text: string): string => {
    const rest = keepsCapital ? text : lowerFirst(text);
    // After "of" or "shows" a thing is running, and no longer "is running".
    return `${opening} ${/\p{L}$/u.test(opening) ? rest.replace(/ (?:is|are)(?= \w+ing\b)/, "") : rest}`;
  };
  const passages = parts.passages.map((item) =>
    item.topic === "caption" && parts.regions.length && withoutMedium(item.text) === item.text
      ? { ...item, text: opened(item.text) }
      : item,
  );
  return { ...parts, passages };
}
