import { escapeRegExp, uniq } from "es-toolkit";
import pluralize from "pluralize";
import type { Category } from "../shared/description.ts";
import { withAn } from "./grammar.ts";
import { broaderChain, type NameEntry } from "./names.ts";
import { wordsOf } from "./words.ts";

export interface LexiconData {
  /** Each noun, singular or plural, with the label that it stands for. */
  nouns: Record<string, string>;
  /** Where it is not "other". */
  categories: Record<string, Category>;
  /** The words that SigLIP chooses among. */
  names: Record<string, NameEntry>;
  /** Labels such as "beach", which name the whole scene. */
  settings: string[];
  /** The labels that the detector knows, in the order of its outputs. */
  detectable: string[];
  /** Labels whose every instance was boxed in training, so that a low score means "absent", not "unmentioned". */
  exhaustive: string[];
  /** Clothes and scenery that a checklist marked present or absent, so that their scores are true chances too. */
  checked: string[];
  /** Labels that imply another, as "jeans" does "pants". */
  implies: Record<string, string>;
}

const LONGEST_NOUN = 4;

export interface Mention {
  label: string;
  /** Where the noun starts and ends in the text. */
  start: number;
  end: number;
}

/** Finds the things that a text names. It serves training, the checks during decoding, and corrections. */
export class Lexicon {
  private readonly nouns: Map<string, string>;
  private readonly categories: Map<string, Category>;
  private readonly implied: Map<string, string>;
  private readonly names: Map<string, string>;

  constructor(readonly data: LexiconData) {
    this.nouns = new Map(Object.entries(data.nouns));
    this.categories = new Map(Object.entries(data.categories));
    this.implied = new Map(Object.entries(data.implies));
    this.names = new Map(Object.keys(data.names).map((name) => [wordsOf(name).join(" "), name]));
  }

  /** Every word that a picture can be asked about. */
  labels(): string[] {
    return uniq([...this.names.values(), ...this.nouns.values()]);
  }

  /** The open vocabulary's word for a noun, which may be more exact than its label: "duck", whose label is "bird". */
  nameOf(noun: string): string | undefined {
    const words = wordsOf(noun).join(" ");
    return this.names.get(words) ?? this.names.get(pluralize.singular(words)) ?? this.names.get(pluralize(words));
  }

  /** The same, with one word for each thing: "couch" for "sofas". */
  exactName(noun: string): string | undefined {
    const name = this.nameOf(noun);
    return name && this.namesFor(name)[0];
  }

  /** All that a thing of this name also is, nearest first, with the labels that stand for those words. */
  kindsOf(name: string): string[] {
    return uniq(
      broaderChain(this.data.names, name).flatMap((word) => [word, this.nouns.get(word.toLowerCase()) ?? word]),
    );
  }

  /** What such a thing may be called, from the most exact word to the broadest. */
  namesFor(name: string): string[] {
    return broaderChain(this.data.names, name).filter((word) => !this.data.names[word]?.alias);
  }

  /** "an apple", "rice", "scissors", "the moon". */
  withArticle(name: string): string {
    // "Sheep" and "scissors" are both the same in either number.
    const plural = pluralize.isPlural(name) && (name.endsWith("s") || !pluralize.isSingular(name));
    const article = this.data.names[name]?.article ?? (plural ? "" : "a");
    return withAn(`${article} ${name}`).trim();
  }

  categoryOf(label: string): Category {
    return this.categories.get(label) ?? "other";
  }

  isExhaustive(label?: string): boolean {
    return this.data.exhaustive.includes(label!);
  }

  isChecked(label: string): boolean {
    return this.data.checked.includes(label);
  }

  /** Whether naming both would say one thing twice. */
  overlap(a: string, b: string): boolean {
    const implied = (label: string): string => this.implied.get(label) ?? label;
    const covers = (wide: string, narrow: string): boolean =>
      narrow.endsWith(` ${wide}`) || this.kindsOf(narrow).map(implied).includes(implied(wide));
    return covers(a, b) || covers(b, a);
  }

  isSetting(label: string): boolean {
    return this.data.settings.includes(label);
  }

  /** Every noun, including those that only qualify another. */
  nounsIn(text: string): Mention[] {
    const words = [...text.matchAll(/\p{L}+/gu)].map((match) => ({ word: match[0].toLowerCase(), start: match.index }));
    const found: Mention[] = [];
    for (let index = 0; index < words.length; index++) {
      const { start } = words[index];
      let [noun, label, last] = ["", undefined as string | undefined, words[index]];
      for (const next of words.slice(index, index + LONGEST_NOUN)) {
        if (/[,.;:]/.test(text.slice(start, next.start))) break;
        noun = `${noun} ${next.word}`.trim();
        if (this.nouns.has(noun)) [label, last] = [this.nouns.get(noun), next];
      }
      index = words.indexOf(last);
      // "A couple of horses" holds no people.
      const quantity = label === "person" && words[index + 1]?.word === "of";
      if (label && !quantity) found.push({ label, start, end: last.start + last.word.length });
    }
    return found;
  }

  /** The head noun of each noun phrase: "station" in "train station", but "man" in "man skis". */
  mentions(text: string): Mention[] {
    const heads: Mention[] = [];
    for (const noun of this.nounsIn(text)) {
      const previous = heads.at(-1);
      if (!previous || !/^[ -]$/.test(text.slice(previous.end, noun.start))) heads.push(noun);
      else if (!this.isAlive(previous.label) || text[noun.end - 1] !== "s" || this.isAlive(noun.label)) {
        heads[heads.length - 1] = noun;
      }
    }
    return heads;
  }

  /** Where a text names a label, by one of its nouns or to the letter. */
  find(text: string, label: string): Mention | undefined {
    const known = [...this.mentions(text), ...this.nounsIn(text)].find((noun) => noun.label === label);
    const spelt = known ? null : new RegExp(`(?<!\\p{L})${escapeRegExp(label)}(?:e?s)?(?!\\p{L})`, "iu").exec(text);
    return spelt ? { label, start: spelt.index, end: spelt.index + spelt[0].length } : known;
  }

  /** The same, or else by another name for the thing. */
  findAlike(text: string, label: string): Mention | undefined {
    return this.find(text, label) ?? this.nounsIn(text).find((noun) => this.overlap(noun.label, label));
  }

  isAlive(label: string): boolean {
    return ["people", "animals"].includes(this.categoryOf(label));
  }
}
