import pluralize from "pluralize";
import type { Mention } from "./lexicon.ts";

const COLLECTIVE = /^(?:group|couple|crowd|family|team|audience|band|cattle|herd|flock)$/i;
const MORE_THAN_ONE =
  /\b(?:two|three|four|five|several|many|some|(?:group|herd|flock|couple|bunch|pair) of) (?:\S+ ){0,3}$/i;

/** Whether a text speaks of more than one such thing: in the plural, or by naming it twice. */
export function namesSeveral(text: string, mentions: Mention[], label: string): boolean {
  const own = mentions.filter((mention) => mention.label === label);
  return (
    own.length > 1 ||
    own.some(({ start, end }) => {
      const noun = text.slice(start, end);
      // "Sheep" looks the same in both numbers.
      if (pluralize.isPlural(noun) && pluralize.isSingular(noun)) return MORE_THAN_ONE.test(text.slice(0, start));
      return pluralize.isPlural(noun) || COLLECTIVE.test(noun);
    })
  );
}
