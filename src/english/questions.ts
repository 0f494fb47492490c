/** What sort of answer a question wants, by its wording. */
import { lowerFirst, upperFirst } from "es-toolkit";
import pluralize from "pluralize";
import { withFittingArticle } from "./grammar.ts";
import { definiteNouns } from "./noun-phrases.ts";

/** "Could you please tell me what this is" asks the same as "What this is". */
export const withoutCourtesy = (question: string): string =>
  upperFirst(
    question
      .trim()
      .replace(/^(?:please,? )?(?:(?:can|could|would|will) you (?!see\b))?(?:please )?(?:tell me (?!more|about))?/i, "")
      .replace(/,? please(?=\W*$)/i, ""),
  );

/** "Is it red or blue?" starts like one, and wants more than yes or no. */
export const isYesOrNoQuestion = (question: string): boolean =>
  /^(is|are|was|were|does|do|did|has|have|can|could|any)\b/i.test(question) && !/\bor\b(?! no)/i.test(question);

/** Whether it asks only if a thing is there, so that "no" denies the thing itself. */
export const asksIfThere = (question: string): boolean =>
  /^(?:(?:is|are) there|any|(?:can|do) you see) (?:\w+ ?){1,3}?(?: in (?:it|(?:the|this) \w+))?\W*$/i.test(question);

export const asksHowMany = (question: string): boolean => /^how many\b/i.test(question);

export const asksWho = (question: string): boolean => /^who(?:se)?\b|\bwho (?:\w+ ){1,2}(?:is|are)\b/i.test(question);

export const asksForDescription = (question: string): boolean =>
  /^(?:describe|explain|tell me (?:more|about)|more\W*$|what else\W*$)/i.test(question);

/** For all of the text, and not for what one thing says. */
export const asksForText = (question: string): boolean =>
  /^(?:read|transcribe)\b|^what(?:'s| is| does)? (?:it |this |the )?(?:text |picture |image )?(?:says?|written|text)(?: (?:here|there))?\W*$/i.test(
    question,
  );

export const isAboutText = (question: string): boolean =>
  /\b(?:says?|said|written|writing|reads?|text|words?|letters?|title|heading|headline|caption|label|name|called|brand|website|date)\b/i.test(
    question,
  ) && !/\b(?:colou?r|font|language)\b/i.test(question);

/** What "Describe the dog" is about. Nothing where it is the whole picture. */
export const subjectOf = (question: string): string | undefined =>
  definiteNouns(question).find((noun) => !/\b(?:picture|photo|image|scene|screenshot|meme|comic|chart)$/i.test(noun));

export const refersBack = (question: string): boolean =>
  /\b(?:its?|they|them|their|s?he|him|his|her)\b/i.test(question);

/** Whether its subject is only a pronoun, other than the empty "it" of "What time is it?" */
export const hasOnlyPronoun = (question: string): boolean =>
  /^(?:what(?: colou?r| kind| breed)?|how \w+) (?:is|are|does|do) (?:it|they|s?he)\b/i.test(question);

/** "And the cat?" after "What colour is the dog?" is "What colour is the cat?" */
export function completed(question: string, earlier: string): string {
  const [, other] = /^(?:and |(?:what|how) about )+((?:(?!what|how|wh[oe]|is |are ).)+?)\W*$/i.exec(question) ?? [];
  const last = /^(.*\b(?:is|are|of|for|does|there)) (?:the |an? |any )?[^?]*?(?=(?: \w+ing| say)?\W*$)/i;
  if (!other || !earlier) return question;
  return asksHowMany(earlier)
    ? earlier.replace(/^(how many) \w+/i, (_, start: string) => `${start} ${lowerFirst(other).replace(/^the /, "")}`)
    : earlier.replace(last, (_, start: string) => `${start} ${other}`);
}

/** "Is there a dog…?", "Are there trees…?" */
export function isThere(phrase: string): string {
  const noun = phrase.replace(/^(?:the|its|his|her|their) /i, "");
  const several = pluralize.isPlural(noun) && !pluralize.isSingular(noun) && !/^an? (?!few)/i.test(noun);
  const words = noun === phrase || several ? noun : withFittingArticle(`a ${noun}`);
  return `${several ? "Are" : "Is"} there ${lowerFirst(words)} in the image?`;
}
