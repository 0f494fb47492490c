import { jpegOf } from "../../browser/canvas.ts";
import { resize, type Picture } from "../../image/picture.ts";
import { fingerprintOf } from "../../learning/exact/fingerprint.ts";
import { findExactMatch } from "../../learning/exact/match.ts";
import type { Description } from "../../pipeline/describe.ts";
import type { Feedback } from "../../shared/correction.ts";
import { feedbackSchema } from "../../shared/feedback-schema.ts";
import { putCorrections } from "../../storage/corrections.ts";
import { database } from "../../storage/database.ts";

/** Twice what the model looks at, which leaves room for rotation and for a later model. */
const STORED_PIXELS = 512 * 512;

export function thumbnailOf(picture: Picture): Promise<Blob> {
  const scale = Math.min(1, Math.sqrt(STORED_PIXELS / (picture.width * picture.height)));
  return jpegOf(resize(picture, Math.ceil(picture.width * scale), Math.ceil(picture.height * scale)));
}

/** Stores a correction, in place of an earlier one of the same picture. Returns whether there was one. */
export async function saveCorrection(
  picture: Picture,
  feedback: Feedback,
  { caption, imageText }: Description,
): Promise<boolean> {
  const earlier = await findExactMatch({ picture, text: async () => imageText }, await database.corrections.toArray());
  const correction = {
    ...feedbackSchema.parse(feedback),
    id: earlier?.id ?? crypto.randomUUID(),
    original: caption,
    imageText,
    pinned: earlier?.pinned ?? false,
    fingerprint: fingerprintOf(picture),
    createdAt: earlier?.createdAt ?? Date.now(),
    updatedAt: Date.now(),
  };
  await putCorrections([{ correction, jpeg: await thumbnailOf(picture) }]);
  return Boolean(earlier);
}
