/** Finds nouns and noun phrases in any text, by part of speech. The lexicon knows only the words of our training data. */
import { takeWhile } from "es-toolkit";
import { withAn } from "./grammar.ts";
import { is, isDeterminer, isNoun, tag, type Span, type TaggedWord } from "./tagger.ts";
import { isColour, wordsOf } from "./words.ts";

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

/** The things that a question takes for granted, each as its nouns: "dog" and "hat" in "What colour is the dog's hat?" */
export function definiteNouns(text: string): string[] {
  const words = tag(text);
  const isOwner = (word: TaggedWord): boolean => /['’]s$/.test(word.text) && is(word, "Noun");
  return words.flatMap((word, index) => {
    if (!/^(the|this|that|these|those|his|her|its|their)$/i.test(word.text) && !isOwner(word)) return [];
    const after = words.slice(index + 1);
    const run = takeWhile(after, (next, at) => {
      const goesOn = !at || (!after[at - 1].closes && !isOwner(after[at - 1]));
      return goesOn && !/ing$/.test(at ? next.text : "") && (is(next, "Noun", "Adjective", "Ordinal") || !at);
    });
    const last = run.findLast((own) => is(own, "Noun") && !is(own, "Pronoun"));
    return last ? text.slice(run[0].start, last.end).replace(/['’]s$/, "") : [];
  });
}

/** Each noun phrase of a text, in order. `known` are likely nouns, which the tagger takes for verbs after an adjective. */
export function nounPhrases(text: string, known: Span[]): Span[] {
  const words = tag(text);
  for (const [index, word] of words.entries()) {
    const isKnown = known.some(({ end }) => end === word.end) && !/ing$/.test(word.text);
    if (
      isKnown &&
      words.slice(Math.max(0, index - 2), index).some(isDeterminer) &&
      !known.some(({ end }) => end === words[index - 1].end)
    )
      word.tags = ["Noun", ...word.tags.filter((name) => name === "Possessive")];
  }
  const heads = words.filter((word, index) => {
    const next = words[index + 1];
    return isNoun(word) && !is(word, "Possessive") && (word.closes || !next || !isNoun(next));
  });
  return heads.map((head, index) => {
    let at = words.findIndex(({ start }) => start === head.end - nounPhrase(text, head, heads[index - 1]?.end).length);
    // "A pink, red, and yellow cover" is one phrase.
    const goesBack = (word?: TaggedWord): boolean =>
      Boolean(word && word.start >= (heads[index - 1]?.end ?? 0)) &&
      (isDeterminer(word) || is(word, "Adjective") || (word!.text === "and" && is(words[at - 2], "Adjective")));
    while (at > 0 && !isDeterminer(words[at]) && goesBack(words[at - 1])) at--;
    return { start: (words[at] ?? head).start, end: head.end };
  });
}

/** Whether a text holds a person's name that `printed` does not. */
export function namesSomeone(text: string, printed: string): boolean {
  const written = new Set(wordsOf(printed));
  const words = tag(text);
  // Alone at the start of a sentence, "Rose" or "Bill" is more likely a thing.
  const isName = (word: TaggedWord, index: number): boolean =>
    is(word, "Person") && /^\p{Lu}/u.test(word.text) && index > 0 && text[word.start - 1] === " ";
  return words.some((word, index) => isName(word, index) && !written.has(word.text.toLowerCase()));
}

/** "a black coffee table" → "a coffee table". It is left as it is unless it ends on one of `known`. */
export function withoutAdjectives(phrase: string, known: Span[]): string {
  const noun = known.find(({ end }) => end === phrase.length);
  const [article = ""] = /^(?:an?|the|some|its|his|her|their) /i.exec(phrase) ?? [];
  return noun ? withAn(article.replace(/^(a)n/i, "$1") + phrase.slice(noun.start)) : phrase;
}
