export const WORD = /[\p{L}\p{N}]+/gu;
export const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

const COLOURS = /^ (black|white|gr[ae]y|red|orange|yellow|green|blue|purple|pink|brown|tan|beige|silver|gold|blonde?)$/;
/** Like `isArticle`, it takes a token that starts a word, and so has a leading space. */
export const isColour = (token: string): boolean => COLOURS.test(token);

export const isArticle = (token: string): boolean => /^ (?:an?|some)$/.test(token);

export const namesASide = (text: string): boolean => /\b(left|right)\b/i.test(text);

/** "Can you tell…" and "Is it red or blue?" start like one, and want more than yes or no. */
export const isYesOrNoQuestion = (question: string): boolean =>
  /^\s*(is|are|was|were|does|do|did|has|have|can|could|any)\b/i.test(question) &&
  !/\b(or|tell|read|describe)\b/i.test(question);

export const namesChild = (noun: string): boolean =>
  /^(?:child|children|(?:kid|boy|girl|toddler|infant|teen|teenager|youngster|son|daughter)s?|bab(?:y|ies))$/i.test(
    noun,
  );
