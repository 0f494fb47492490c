import { partition } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import type { Picture } from "../../image/picture.ts";
import type { Analysis } from "../../pipeline/analysis/analysis.ts";
import { inPicture } from "../../pipeline/assemble.ts";
import { ground } from "../../pipeline/caption/grounding.ts";
import type { Feedback } from "../../shared/correction.ts";
import { passage, type Description } from "../../shared/description.ts";
import { fingerprintOf, sameInDetail, samePicture, sameText, type Fingerprint } from "./fingerprint.ts";

/** Enough of a correction to use it again for the same picture. */
export interface KnownPicture extends Feedback {
  id: string;
  fingerprint: Fingerprint;
  imageText: string;
}

/** The latest correction of this very picture. */
export async function findExactMatch<Item extends KnownPicture>(
  analysis: { picture: Picture; hasText?: boolean; text(): Promise<string> },
  known: Item[],
  pictureOf: (id: string) => Promise<Picture | undefined>,
): Promise<Item | undefined> {
  if (!known.length) return undefined;
  const fingerprint = fingerprintOf(analysis.picture);
  const twins = known.filter((correction) => samePicture(correction.fingerprint, fingerprint));
  const text = twins.some(({ imageText }) => imageText) ? await analysis.text() : "";
  for (const twin of twins.toReversed()) {
    // Two texts that could not be read are not the same text.
    if (sameText(twin.imageText, text) && (text || !analysis.hasText)) return twin;
    // Another release, or another browser, may read the very same words differently.
    const stored = await pictureOf(twin.id);
    if (stored && sameInDetail(stored, analysis.picture)) return twin;
  }
  return undefined;
}

/** The user's caption as they wrote it. It is tied to regions, so that "Describe more" goes on from it. */
export function userDescription({ caption, box, label }: Feedback, analysis: Analysis, lexicon: Lexicon): Description {
  const named = ground(caption, analysis.regions, lexicon).map((region) => ({
    ...region,
    box: inPicture(region.box, analysis),
  }));
  const [same, others] = partition(named, (region) => Boolean(box) && region.label === label);
  const id = same.at(0)?.id ?? "marked";
  const regions = box && label ? [{ id, box, category: "other" as const, label, words: label }, ...others] : named;
  return { kind: analysis.appearance.kind, passages: [passage("user", "caption", caption, regions)], regions };
}
