/**
 * Ties a caption's noun phrases to regions, once, when the caption is made. The plan alone cannot do that: the
 * decoder may pass over a pointer or name something unasked, and a user's caption has no plan.
 */
import { partition, sortBy, uniqBy } from "es-toolkit";
import type { Lexicon, Mention } from "../../english/lexicon.ts";
import { nounPhrase } from "../../english/noun-phrases.ts";
import type { MentionedRegion } from "../../shared/description.ts";
import { nameOf, type Region } from "../regions/region.ts";
import type { RankedRegion } from "../regions/select.ts";

/** By its exact name, or else by any word for its label. */
export const mentionOf = (
  region: Pick<Region, "name" | "label">,
  text: string,
  lexicon: Lexicon,
): Mention | undefined => lexicon.find(text, nameOf(region)) ?? lexicon.findAlike(text, region.label);

/** A noun goes to the first of `regions` that has its very label, or else to the first with another name for it. */
export function ground(text: string, regions: RankedRegion[], lexicon: Lexicon): MentionedRegion[] {
  const matches = regions.flatMap((region) => {
    const mention = mentionOf(region, text, lexicon);
    return mention ? { region, mention } : [];
  });
  const exactFirst = partition(matches, ({ region, mention }) =>
    [region.label, region.name].includes(mention.label),
  ).flat();
  const found = sortBy(
    uniqBy(exactFirst, ({ mention }) => mention.start),
    [({ mention }) => mention.start],
  );
  return found.map(({ region, mention }, index) =>
    mentioned(region, nounPhrase(text, mention, found[index - 1]?.mention.end)),
  );
}

export function mentioned({ id, box, category, label }: RankedRegion, words: string): MentionedRegion {
  return { id, box, category, label, words };
}
