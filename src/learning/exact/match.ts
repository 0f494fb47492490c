import type { Picture } from "../../image/picture.ts";
import { fingerprintOf, sameInDetail, samePicture, sameText, shadeOf, type Fingerprint } from "./fingerprint.ts";

/** Enough of a correction to know its picture again. */
export interface KnownPicture {
  id: string;
  fingerprint: Fingerprint;
  imageText: string;
  /** Milliseconds since 1970. */
  updatedAt: number;
}

export interface KnownPictures<Item extends KnownPicture> {
  /** At least those whose shade is within the tolerance. */
  near(shade: number): Promise<Item[]>;
  /** Nothing if the correction has been deleted. */
  pictureOf(id: string): Promise<Picture | undefined>;
}

/** Corrections of pictures that look the same at a glance, the latest edit first. */
export async function twinsOf<Item extends KnownPicture>(
  picture: Picture,
  known: KnownPictures<Item>,
): Promise<Item[]> {
  const fingerprint = fingerprintOf(picture);
  const twins = (await known.near(shadeOf(fingerprint))).filter((item) => samePicture(item.fingerprint, fingerprint));
  return twins.sort((a, b) => b.updatedAt - a.updatedAt);
}

/** The latest correction of this very picture. */
export async function findExactMatch<Item extends KnownPicture>(
  analysis: { picture: Picture; hasText?: boolean; text(): Promise<string> },
  known: KnownPictures<Item>,
): Promise<Item | undefined> {
  const twins = await twinsOf(analysis.picture, known);
  const text = twins.some(({ imageText }) => imageText) ? await analysis.text() : "";
  for (const twin of twins) {
    // Two texts that could not be read are not the same text.
    if (sameText(twin.imageText, text) && (text || !analysis.hasText)) return twin;
    // Another release, or another browser, may read the very same words differently.
    const stored = await known.pictureOf(twin.id);
    if (stored && sameInDetail(stored, analysis.picture)) return twin;
  }
  return undefined;
}
