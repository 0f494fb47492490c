import type { Describer, Description, Sight, Style } from "../pipeline/describer.ts";
import type { Feedback } from "./correction.ts";
import { fingerprintOf, samePicture, sameText, type Fingerprint } from "./fingerprint.ts";

/** Enough of a correction to use it again for the same picture. */
export interface Known extends Feedback {
  fingerprint: Fingerprint;
  imageText: string;
}

/** The latest correction of this very picture. */
export async function findKnown<Item extends Known>(
  sight: Pick<Sight, "picture" | "text">,
  known: Item[],
): Promise<Item | undefined> {
  if (!known.length) return undefined;
  const fingerprint = fingerprintOf(sight.picture);
  const twins = known.filter((correction) => samePicture(correction.fingerprint, fingerprint));
  const text = twins.some(({ imageText }) => imageText) ? await sight.text() : "";
  return twins.findLast(({ imageText }) => sameText(imageText, text));
}

/** The user's own words for a picture that they corrected, the taught model's for one like it, and else nothing. */
export async function describeAsTaught(
  describer: Describer,
  sight: Sight,
  taught: Sight,
  known: Known[],
  style: Style,
): Promise<Description | undefined> {
  const correction = await findKnown(sight, known);
  if (!correction) return taught === sight ? undefined : describer.describe(taught, style);
  const { caption, box, label } = correction;
  const regions = box && label ? [{ box, category: "other" as const, label, words: label }] : [];
  return { caption, imageText: await sight.text(), regions };
}
