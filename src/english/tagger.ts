/** Parts of speech, and the names of people, places, dates and firms. */
import nlp from "compromise/two";

export interface Span {
  start: number;
  end: number;
}

export interface TaggedWord extends Span {
  text: string;
  tags: string[];
  /** Whether punctuation follows it. */
  closes: boolean;
}

export function tag(text: string): TaggedWord[] {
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

export const is = (word: TaggedWord | undefined, ...tags: string[]): boolean =>
  tags.some((name) => word?.tags.includes(name));

export const isDeterminer = (word?: TaggedWord): boolean =>
  is(word, "Determiner", "Cardinal") || (is(word, "Possessive") && !is(word, "Singular", "Plural"));

export const isNoun = (word?: TaggedWord): boolean => is(word, "Noun") && !is(word, "Pronoun") && !isDeterminer(word);

export const isPlaceDateOrBrand = (word: TaggedWord): boolean => is(word, "Place", "Date", "Organization", "Demonym");
