/**
 * Which word a correction teaches, from the difference between our text and the user's. A word is taught only where it
 * takes the place of one of our nouns, or is given as its name. When in doubt, nothing is.
 */
import { lowerFirst, pick, takeWhile } from "es-toolkit";
import pluralize from "pluralize";
import { withoutMedium } from "../../english/grammar.ts";
import type { Lexicon, Mention } from "../../english/lexicon.ts";
import { nounPhrase } from "../../english/noun-phrases.ts";
import { is, isDeterminer, isNoun, isPlaceDateOrBrand, tag, type TaggedWord } from "../../english/tagger.ts";
import type { Vocabulary } from "../../english/vocabulary.ts";
import { isColour, wordsOf } from "../../english/words.ts";
import type { Correction, TaughtWord } from "../../shared/correction.ts";
import { MAX_WORD_LENGTH } from "../../shared/limits.ts";

export interface English {
  lexicon: Lexicon;
  vocabulary: Vocabulary;
}

export interface Suggestion extends TaughtWord {
  /** The label of the noun that the word replaces or names. */
  subject?: string;
}

type Texts = Pick<Correction, "caption" | "original" | "label">;

/** One of our nouns that the user's text no longer has. */
interface Gone extends Mention {
  /** The word before its noun phrase, which marks its place in the sentence. Empty for our first noun. */
  after: string;
  isPlural: boolean;
}

interface Difference extends English {
  caption: string;
  words: TaggedWord[];
  ours: Set<string>;
  gone: Gone[];
}

export function suggestWord(texts: Texts, english: English): Suggestion | undefined {
  const difference = differenceOf(texts, english);
  if (texts.label) return fromLabel(texts.label, texts.original, difference);
  return givenName(difference) ?? nameInPlace(difference) ?? kindInPlace(difference);
}

/** The same, as it is stored. */
export function wordOf(texts: Texts, english: English): TaughtWord | null {
  const suggestion = suggestWord(texts, english);
  return suggestion && suggestion.text.length <= MAX_WORD_LENGTH ? pick(suggestion, ["text", "isName"]) : null;
}

function differenceOf({ caption: whole, original }: Texts, english: English): Difference {
  const caption = withoutMedium(whole.replace(/^(?:(?:this|here) is|\p{L}+:) /iu, ""));
  const theirs = new Set(wordsOf(caption).map(pluralize.singular));
  const gone = english.lexicon.mentions(original).flatMap((noun, index) => {
    const said = wordsOf(original.slice(noun.start, noun.end)).at(-1)!;
    const before = wordsOf(original.slice(0, noun.end - nounPhrase(original, noun).length));
    const isPlural = pluralize.singular(said) !== said;
    return theirs.has(pluralize.singular(said)) ? [] : { ...noun, after: index ? (before.at(-1) ?? "") : "", isPlural };
  });
  return { ...english, caption, words: tag(caption), ours: new Set(wordsOf(original)), gone };
}

const lower = (word?: TaggedWord): string => word?.text.toLowerCase() ?? "";
const hasCapital = (word?: TaggedWord): boolean => lower(word) !== (word?.text ?? "");

/** Whether neither our captions nor the lexicon have a word, which is in lower case. */
export const isUnknown = (word: string, { lexicon, vocabulary }: English): boolean =>
  !vocabulary.common.has(word) && !lexicon.nounsIn(word).length;

/** Whether it is a place, a date, an event or a brand. */
const isProper = (word: TaggedWord, { vocabulary }: English): boolean =>
  isPlaceDateOrBrand(word) || (vocabulary.proper.has(lower(word)) && !is(word, "Person"));

/** The user says outright what is in the marked region. */
function fromLabel(label: string, original: string, difference: Difference): Suggestion | undefined {
  const { caption, lexicon, ours } = difference;
  const text = label.replace(/^(?:an?|the|my|our) (?=\S)/i, "");
  if (wordsOf(text).every((word) => ours.has(word) || ours.has(pluralize.singular(word)))) return undefined;
  const used = lexicon.find(caption, text);
  const known = lexicon.mentions(text).find(({ end }) => end === text.length);
  const isCapitalised = !/^\p{Ll}/u.test(text);
  const hasArticle = /^an? /i.test(label) || /\ban? (?:\S+ )?$/i.test(caption.slice(0, used?.start ?? 0));
  const ofAnimal = lexicon.isAlive(lexicon.mentions(original).at(0)?.label ?? "");
  const isName =
    !hasArticle &&
    (known ? known.label === "person" || (isCapitalised && used?.start === 0) : isCapitalised || ofAnimal);
  return { text: known && !isName ? lowerFirst(text) : text, isName };
}

/** The words from `start` on that make up one name. */
function nameAt(start: number, { words, caption }: Difference): { text: string; parts: TaggedWord[] } {
  // In capitals or Title Case, a capital marks no name.
  const isShouted = words.length > 3 && words.filter(hasCapital).length > 0.6 * words.length;
  const parts = takeWhile(
    words.slice(start),
    (word, index) => !index || (!isShouted && hasCapital(word) && !words[start + index - 1].closes),
  );
  return { text: caption.slice(parts[0].start, parts.at(-1)!.end).replace(/['’]s$/, ""), parts };
}

/** "My cat Miso", "a cat named Miso", "Miso the cat" and "Miso, our cat". */
function givenName(difference: Difference): Suggestion | undefined {
  const { caption, words, lexicon, ours } = difference;
  const nouns = lexicon.nounsIn(caption).filter(({ label }) => lexicon.isAlive(label));
  for (const [index, word] of words.entries()) {
    if ((index && !hasCapital(word)) || ours.has(lower(word)) || nouns.some(({ start }) => start === word.start))
      continue;
    const { text, parts } = nameAt(index, difference);
    const [last, next] = [parts.at(-1)!, words[index + parts.length]];
    const before = nouns.findLast(({ end }) => end < word.start);
    const link = before ? caption.slice(before.end, word.start) : "";
    if (/^,? (?:named|called|(?:that|who) looks like) $/.test(link))
      return { text, isName: true, subject: before!.label };
    if (parts.some((part) => isProper(part, difference)) || is(last, "Possessive")) continue;
    const isOwned = before && /^(?:my|our|his|her|their) /i.test(nounPhrase(caption, before));
    const isSetOff = link === ", " && last.closes && next;
    if (isSetOff || (isOwned && /^,? $/.test(link))) return { text, isName: true, subject: before!.label };
    const after = nouns.find(({ start }) => start > last.end);
    const apposition = after && caption.slice(last.end, after.start);
    const opens = !index && isNoun(word) && !difference.vocabulary.common.has(lower(word));
    if ((opens || is(word, "Person")) && /^(?: the|, (?:the|my|our)) (?:[\w-]+ ){0,3}$/.test(apposition ?? ""))
      return { text, isName: true, subject: after!.label };
  }
  return undefined;
}

/** Whether a word can open a noun phrase without being a name, as "laundry" and "kittens" can, and "biscuit" cannot. */
function isOrdinary(word: TaggedWord, english: English): boolean {
  const { lexicon, vocabulary } = english;
  const [thing] = lexicon.nounsIn(word.text);
  if (thing) return lexicon.isAlive(thing.label) || !/^an? /.test(lexicon.withArticle(lower(word)));
  return vocabulary.common.has(lower(word)) && (!isNoun(word) || is(word, "Plural", "Uncountable"));
}

/** "Miso asleep on a sofa", for "A cat on a sofa". */
function nameInPlace(difference: Difference): Suggestion | undefined {
  const { caption, words, lexicon, ours, gone } = difference;
  const unnamed = gone.filter(
    ({ label, isPlural }) => lexicon.isAlive(label) && !isPlural && !lexicon.findAlike(caption, label),
  );
  for (const [index, word] of words.entries()) {
    const inPlace = unnamed.find(({ after }) => after === lower(words[index - 1]));
    const isFree = !index || /^(?:with|and)$/.test(lower(words[index - 1]));
    const noun = inPlace ?? (!isFree ? undefined : unnamed.find(({ label }) => label !== "person"));
    if (!noun || (index && !hasCapital(word)) || ours.has(lower(word)) || isOrdinary(word, difference)) continue;
    const { text, parts } = nameAt(index, difference);
    const next = words[index + parts.length];
    // The tagger takes a verb for a noun after a word that it does not know: "Miso naps".
    const isVerb = is(next, "Verb") || (/(?:s|ing)$/.test(lower(next)) && !lexicon.nounsIn(next.text).length);
    const acts = isVerb || is(next, "Adjective", "Adverb");
    const liesOn = is(next, "Preposition", "Conjunction") && lexicon.mentions(caption.slice(next.end)).length > 0;
    const isPlain =
      !parts.some((part) => isProper(part, difference)) && (noun.label !== "person" || is(word, "Person"));
    const isHeading = next && parts.at(-1)!.closes;
    if (!isHeading && ((acts && !index && noun.label !== "person") || (isPlain && (acts || liesOn || !next))))
      return { text, isName: true, subject: noun.label };
  }
  return undefined;
}

/** "A fox on a sofa" for "A cat on a sofa", and "a bowl of pho" for "a bowl of food". */
function kindInPlace(difference: Difference): Suggestion | undefined {
  const { caption, words, lexicon, ours, gone } = difference;
  const mentions = lexicon.mentions(caption);
  const isNew = (word: TaggedWord): boolean => /^\p{L}{3,}$/u.test(word.text) && isUnknown(lower(word), difference);
  const isPart = (word: TaggedWord): boolean =>
    isNew(word) || lexicon.nounsIn(caption).some(({ start, end }) => word.start >= start && word.end <= end);

  const goneThing = gone.find(
    ({ label }) => label !== "person" && !lexicon.isSetting(label) && !lexicon.findAlike(caption, label),
  );

  for (const index of words.keys()) {
    if (!index && !isDeterminer(words[0])) continue;
    const inPlace = gone.find(({ after }) => after === lower(words[index - 1]));
    // An unknown word may stand anywhere for a thing that has gone, except where a place or an event would.
    const isFree =
      isDeterminer(words[index]) && !/^(?:at|in|during|from|to|for|after|before)$/.test(lower(words[index - 1]));
    const noun = (inPlace?.label === "person" && isFree ? undefined : inPlace) ?? (isFree ? goneThing : undefined);
    if (index && !noun) continue;
    const phrase = words.slice(index + Number(isDeterminer(words[index])));
    const first = phrase.findIndex((word) => !isColour(` ${lower(word)}`) && (isPart(word) || !is(word, "Adjective")));
    const parts = takeWhile(
      phrase.slice(first),
      (word, at) => first >= 0 && isPart(word) && !(at && (phrase[first + at - 1].closes || is(word, "Verb"))),
    );
    const head = parts.at(-1);
    if (!head || ours.has(lower(head)) || (inPlace?.label === "person" && (!noun || noun === inPlace))) continue;
    // In "a sly smile", it only describes.
    const next = head.closes ? undefined : phrase[first + parts.length];
    if (next && !/(?:s|ing)$/.test(next.text) && (isNoun(next) || lexicon.nounsIn(next.text).length)) continue;
    const known = mentions.find(({ end }) => end === head.end);
    const ofAnimal = noun && lexicon.isAlive(noun.label);
    // Only of an animal is a word with a capital a kind, and not a make: "a Samoyed".
    if (!(ofAnimal && known) && parts.some((part) => isProper(part, difference) || (hasCapital(part) && !ofAnimal)))
      continue;
    // Anywhere else, and in a sentence that is written afresh, a known word may well be for another thing.
    const isSwap = !index && (ofAnimal || gone.length === 1);
    if (known && !(noun && noun === inPlace && mayStandFor(known.label, noun.label, isSwap, lexicon))) continue;
    const text = caption.slice(parts[0].start, head.end);
    return { text: noun?.isPlural ? pluralize.singular(text) : text, isName: false, subject: noun?.label };
  }
  return undefined;
}

/** Whether a word is a synonym of ours or more exact, or else, in a swap, of the same sort and no vaguer. */
function mayStandFor(theirs: string, ours: string, isSwap: boolean, lexicon: Lexicon): boolean {
  if (lexicon.kindsOf(theirs).includes(ours)) return true;
  const isVaguer = lexicon.kindsOf(ours).includes(theirs);
  return isSwap && lexicon.categoryOf(theirs) === lexicon.categoryOf(ours) && !isVaguer && !lexicon.isSetting(theirs);
}
