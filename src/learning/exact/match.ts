import type { Analysis, Describer, Description, Style } from "../../pipeline/describe.ts";
import type { Feedback } from "../../shared/correction.ts";
import { fingerprintOf, samePicture, sameText, type Fingerprint } from "./fingerprint.ts";

/** Enough of a correction to use it again for the same picture. */
export interface KnownPicture extends Feedback {
  fingerprint: Fingerprint;
  imageText: string;
}

/** The latest correction of this very picture. */
export async function findExactMatch<Item extends KnownPicture>(
  analysis: Pick<Analysis, "picture" | "text">,
  known: Item[],
): Promise<Item | undefined> {
  if (!known.length) return undefined;
  const fingerprint = fingerprintOf(analysis.picture);
  const twins = known.filter((correction) => samePicture(correction.fingerprint, fingerprint));
  const text = twins.some(({ imageText }) => imageText) ? await analysis.text() : "";
  return twins.findLast(({ imageText }) => sameText(imageText, text));
}

/** The user's own words for a picture that they corrected, the taught model's for one like it, and else nothing. */
export async function describeAsTaught(
  describer: Describer,
  analysis: Analysis,
  taught: Analysis,
  known: KnownPicture[],
  style: Style,
): Promise<Description | undefined> {
  const correction = await findExactMatch(analysis, known);
  if (!correction) return taught === analysis ? undefined : describer.describe(taught, style);
  const { caption, box, label } = correction;
  const regions = box && label ? [{ box, category: "other" as const, label, words: label }] : [];
  return { caption, imageText: await analysis.text(), regions };
}
