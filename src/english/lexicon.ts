import { escapeRegExp } from "es-toolkit";
import type { Category } from "../shared/description.ts";

export interface LexiconData {
  /** Each noun, singular or plural, with the label that it stands for. */
  nouns: Record<string, string>;
  categories: Record<string, Category>;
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

  constructor(readonly data: LexiconData) {
    this.nouns = new Map(Object.entries(data.nouns));
    this.categories = new Map(Object.entries(data.categories));
    this.implied = new Map(Object.entries(data.implies));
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
    const [first, second] = [a, b].map((label) => this.implied.get(label) ?? label);
    return first === second;
  }

  isSetting(label: string): boolean {
    return this.data.settings.includes(label);
  }

  /** Every noun, including those that only qualify another. */
  nounsIn(text: string): Mention[] {
    const words = [...text.matchAll(/\p{L}+/gu)].map((match) => ({ word: match[0].toLowerCase(), start: match.index }));
    const found: Mention[] = [];
    for (let index = 0; index < words.length; index++) {
      const { word, start } = words[index];
      const pair = this.nouns.get(`${word} ${words[index + 1]?.word}`);
      const last = pair ? words[++index] : words[index];
      const label = pair ?? this.nouns.get(word);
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
      else if (!this.isAgent(previous.label) || text[noun.end - 1] !== "s" || this.isAgent(noun.label)) {
        heads[heads.length - 1] = noun;
      }
    }
    return heads;
  }

  /** Where a text names a label, by one of its nouns or to the letter. */
  find(text: string, label: string): Mention | undefined {
    const known = [...this.mentions(text), ...this.nounsIn(text)].find((noun) => noun.label === label);
    const spelt = known ? null : new RegExp(`(?<!\\p{L})${escapeRegExp(label)}(?=s?(?!\\p{L}))`, "iu").exec(text);
    return spelt ? { label, start: spelt.index, end: spelt.index + label.length } : known;
  }

  /** The same, or else by another name for the thing. */
  findAlike(text: string, label: string): Mention | undefined {
    return this.find(text, label) ?? this.nounsIn(text).find((noun) => this.overlap(noun.label, label));
  }

  private isAgent(label: string): boolean {
    return ["people", "animals"].includes(this.categoryOf(label));
  }
}
