/** Finds nouns and noun phrases in any text, by part of speech. The lexicon knows only the words of our training data. */
import nlp from "compromise/two";
import { takeWhile } from "es-toolkit";
import { isColour } from "./words.ts";

export interface Span {
  start: number;
  end: number;
}

interface TaggedWord extends Span {
  text: string;
  tags: string[];
  /** Whether punctuation follows it. */
  closes: boolean;
}

function tag(text: string): TaggedWord[] {
  type Term = { text: string; post: string; tags: string[]; offset: { start: number; length: number } };
  const sentences: { terms: Term[] }[] = nlp(text).json({ offset: true });
  return sentences
    .flatMap(({ terms }) => terms)
    .filter((term) => term.text)
    .map(({ text, tags, post, offset: { start, length } }) => ({
      start,
      end: start + length,
      text,
      tags,
      closes: /[,.;:!?]/.test(post),
    }));
}

const is = (word: TaggedWord | undefined, ...tags: string[]): boolean => tags.some((name) => word?.tags.includes(name));

const isDeterminer = (word?: TaggedWord): boolean =>
  is(word, "Determiner", "Cardinal") || (is(word, "Possessive") && !is(word, "Singular", "Plural"));

const isNoun = (word: TaggedWord): boolean => is(word, "Noun") && !is(word, "Pronoun") && !isDeterminer(word);

export const nounSpans = (text: string): Span[] => tag(text).filter(isNoun);

/** Whether the word at `index` can stand between a determiner and its noun. */
function isModifier(words: TaggedWord[], index: number): boolean {
  const [before, word, after] = [words[index - 1], words[index], words[index + 1]];
  if (is(word, "Conjunction")) return is(before, "Adjective") && is(after, "Adjective");
  // "A smiling child", but not "wearing jeans".
  if (is(word, "Gerund")) return isDeterminer(before);
  // After a noun, only a colour goes on with the phrase: "navy blue", but not "snow near".
  if (is(word, "Adjective") && before && isNoun(before)) return isColour(` ${word.text}`);
  return isNoun(word) || is(word, "Adjective", "Adverb", "PastTense", "Participle");
}

/** The noun phrase that ends with `noun`, such as "a gray jacket". It starts no earlier than `from`. */
export function nounPhrase(text: string, noun: Span, from = 0): string {
  const words = tag(text);
  let { start } = noun;
  for (let index = words.findLastIndex(({ end }) => end <= noun.start); index >= 0; index--) {
    const word = words[index];
    if (word.start < from || word.closes || !(isDeterminer(word) || isModifier(words, index))) break;
    start = word.start;
    if (isDeterminer(word)) break;
  }
  return text.slice(start, noun.end);
}

/** The head of the noun phrase that a text opens with, if that has a determiner: "fox" in "A red fox asleep". */
export function openingNoun(text: string): Span | undefined {
  const words = tag(text);
  if (!isDeterminer(words[0])) return undefined;
  const phrase = takeWhile(words.slice(1), (_, index) => !words[index].closes && isModifier(words, index + 1));
  const nouns = phrase.filter(isNoun);
  // The tagger may take a verb for a plural, as in "A fox sleeps".
  return nouns.findLast((noun) => !is(noun, "Plural")) ?? nouns.at(0);
}
