/** A correction in other words that mean the same. */
import { difference, isEqual, range, uniq, uniqBy } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import type { Vocabulary } from "../../english/vocabulary.ts";
import { isColour, WORD, wordsOf } from "../../english/words.ts";
import type { Rewrite } from "../../models/t5/rewriter.ts";
import type { Correction, Variant } from "../../shared/correction.ts";
import type { Random } from "../../shared/random.ts";

type Said = Pick<Correction, "caption" | "original">;
type Wording = Pick<Variant, "kind" | "caption">;

const SYNONYM_SHARE = 0.1;
/** flan-t5-small keeps the meaning through these, and seldom through Spanish or Arabic. */
const PIVOTS = ["German", "French"];
const FILLERS = new Set("a an the is are was there this that of it its and some".split(" "));
const TELLING = /^(\d+|one|two|three|four|five|six|seven|eight|nine|ten|no|not|without|left|right)$/;
/** How many other words a rewording may drop, and how many it may add. */
const MAX_CHANGED_WORDS = 1;

const contentOf = (text: string): string[] => uniq(wordsOf(text).filter((word) => !FILLERS.has(word)));
const usersWords = ({ caption, original }: Said): string[] => difference(contentOf(caption), wordsOf(original));

export function synonymVariants(said: Said, { synonyms }: Vocabulary, random: Random): Wording[] {
  const words = wordsOf(said.caption);
  const open = difference(uniq(words), usersWords(said)).filter((word) => synonyms.has(word));
  return range(3).map(() => {
    const chosen = random.shuffled(open).slice(0, Math.ceil(words.length * SYNONYM_SHARE));
    const swap = (word: string): string => (chosen.includes(word) ? random.pick(synonyms.get(word)!) : word);
    return { kind: "synonym", caption: said.caption.replace(WORD, swap) };
  });
}

export async function rewrittenVariants(
  said: Said,
  rewrite: Rewrite,
  lexicon: Lexicon,
  random: Random,
): Promise<Wording[]> {
  const variants: Wording[] = [];
  for (const pivot of PIVOTS) {
    const abroad = await rewrite(`Translate English to ${pivot}: ${said.caption}`);
    variants.push({ kind: "backTranslation", caption: await rewrite(`Translate ${pivot} to English: ${abroad}`) });
  }
  for (let attempt = 0; attempt < 5; attempt++) {
    variants.push({ kind: "paraphrase", caption: await rewrite(`Paraphrase: ${said.caption}`, random) });
  }
  return variants.filter(({ caption }) => keepsMeaning(said, caption, lexicon));
}

/** The user's words all stay, and no name, number, colour or object comes or goes. */
export function keepsMeaning(said: Said, variant: string, lexicon: Lexicon): boolean {
  const facts = (text: string): string[] => [
    ...lexicon.mentions(text).map(({ label }) => label),
    ...wordsOf(text).filter((word) => TELLING.test(word) || isColour(` ${word}`)),
    ...(text.match(/(?<=\s)\p{Lu}\p{L}*/gu) ?? []),
  ];
  const [before, after] = [contentOf(said.caption), contentOf(variant)];
  return (
    isEqual(facts(said.caption), facts(variant)) &&
    !difference(usersWords(said), after).length &&
    Math.max(difference(before, after).length, difference(after, before).length) <= MAX_CHANGED_WORDS
  );
}

export function distinct(caption: string, variants: Wording[]): Wording[] {
  const key = (text: string): string => wordsOf(text).join(" ");
  return uniqBy(variants, (variant) => key(variant.caption)).filter((variant) => key(variant.caption) !== key(caption));
}
