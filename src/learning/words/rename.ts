/** Puts taught words into a finished description. The decoder never sees them, so none is garbled or lingers. */
import { upperFirst } from "es-toolkit";
import pluralize from "pluralize";
import { withAn } from "../../english/grammar.ts";
import type { Lexicon, Mention } from "../../english/lexicon.ts";
import { nounPhrase } from "../../english/noun-phrases.ts";
import { fixedPhrase } from "../../english/phrases.ts";
import { namesSeveral } from "../../english/plurals.ts";
import { mentioned, mentionOf } from "../../pipeline/caption/grounding.ts";
import type { Region } from "../../pipeline/regions/region.ts";
import type { RankedRegion } from "../../pipeline/regions/select.ts";
import type { TaughtWord } from "../../shared/correction.ts";
import { captionOf, passage, type Parts, type Passage } from "../../shared/description.ts";
import { labelOf } from "./subject.ts";

export interface Match {
  region: RankedRegion;
  word: TaughtWord;
  isCertain: boolean;
}

const GUESSED = "taught:";

type Named = Pick<Region, "label" | "name">;

/** With both its words, where it has two: "laptop computer". */
function nounFor(text: string, region: Named, lexicon: Lexicon): Mention | undefined {
  const noun = mentionOf(region, text, lexicon);
  if (!noun) return undefined;
  const adjoins = ({ label, start, end }: Mention): boolean =>
    (end + 1 === noun.start || start === noun.end + 1) && lexicon.overlap(label, noun.label);
  const { start, end } = lexicon.nounsIn(text).find(adjoins) ?? noun;
  return { ...noun, start: Math.min(start, noun.start), end: Math.max(end, noun.end) };
}

const isPlural = (text: string, noun: Mention): boolean => namesSeveral(text, [noun], noun.label);

/** A name takes the place of the whole noun phrase, and a kind that of its noun. */
export function renamed(text: string, region: Named, word: TaughtWord, lexicon: Lexicon): string {
  const noun = nounFor(text, region, lexicon);
  if (!noun || (word.isName && isPlural(text, noun))) return text;
  const before = text.slice(0, word.isName ? noun.end - nounPhrase(text, noun).length : noun.start);
  const own = isPlural(text, noun) ? pluralize(word.text) : word.text;
  const [, start, article = ""] = /^(.*?)(?:\b(a)n? )?$/is.exec(before)!;
  const phrase = article ? withAn(`${article} ${own}`) : own;
  return start + (start || !/^\p{Lu}/u.test(text) ? phrase : upperFirst(phrase)) + text.slice(noun.end);
}

/** "A cat that looks like Miso": the reader still hears what it is, should the name be wrong. */
function likened(text: string, { region, word }: Match, lexicon: Lexicon): string {
  const noun = nounFor(text, region, lexicon);
  if (!noun) return text;
  if (isPlural(text, noun)) return `${text} ${fixedPhrase("oneLooksLike", word.text)}`;
  const likeness = fixedPhrase(region.category === "people" ? "whoLooksLike" : "thatLooksLike", word.text);
  return `${text.slice(0, noun.end)} ${likeness}${text.slice(noun.end)}`;
}

export function withTaughtWords(parts: Parts, matches: Match[], lexicon: Lexicon): Parts {
  return matches.reduce(
    (own, match) => (match.word.isName || match.isCertain ? stated(own, match, lexicon) : guessed(own, match, lexicon)),
    parts,
  );
}

function stated(parts: Parts, match: Match, lexicon: Lexicon): Parts {
  const { region, word, isCertain } = match;
  const plain = (text: string): string => (isCertain ? renamed(text, region, word, lexicon) : text);
  const inPassage = (item: Passage): Passage => {
    if (item.source !== "model" || !["caption", "list", "detail", "layout"].includes(item.topic)) return item;
    const text = plain(item.text);
    // Once it is introduced, "the cat" will do.
    const introduces = word.isName && text === item.text && ["caption", "list"].includes(item.topic);
    return { ...item, text: introduces ? likened(text, match, lexicon) : text };
  };
  return {
    ...parts,
    passages: parts.passages.map(inPassage),
    regions: parts.regions.map((own) =>
      own.id === region.id ? { ...own, label: word.text, words: plain(own.words), taught: true } : own,
    ),
  };
}

/** The likeliest doubtful kind follows our caption, and replaces nothing in it. */
function guessed(parts: Parts, { region, word }: Match, lexicon: Lexicon): Parts {
  const said = captionOf(parts);
  const isSaid = lexicon.find(said, labelOf(word.text, lexicon) ?? word.text);
  const hasGuessed = parts.regions.some(({ id }) => id.startsWith(GUESSED));
  if (isSaid || hasGuessed || !parts.passages.some(({ topic }) => topic === "caption")) return parts;
  const words = lexicon.withArticle(word.text);
  const own = { ...mentioned(region, words), id: GUESSED + word.text, label: word.text, taught: true };
  return {
    ...parts,
    passages: [...parts.passages, passage("model", "guess", fixedPhrase("perhapsName", words), [own])],
    regions: [...parts.regions, own],
  };
}
