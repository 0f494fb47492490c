import { jpegOf } from "../../browser/canvas.ts";
import type { Picture } from "../../image/picture.ts";
import { correctionOf, thumbnailOf } from "../../learning/store.ts";
import type { Feedback } from "../../shared/correction.ts";
import type { Description } from "../../shared/description.ts";
import { putCorrections } from "../../storage/corrections.ts";
import { databaseStore } from "../../storage/database-store.ts";
import { database } from "../../storage/database.ts";

export const jpegThumbnailOf = (picture: Picture): Promise<Blob> => jpegOf(thumbnailOf(picture));

/** Stores a correction, in place of an earlier one of the same picture. Returns whether there was one. */
export async function saveCorrection(picture: Picture, feedback: Feedback, original: Description): Promise<boolean> {
  const stored = { corrections: await database.corrections.toArray(), pictureOf: databaseStore.pictureOf };
  const correction = await correctionOf({ picture, feedback, original }, stored, crypto.randomUUID());
  await putCorrections([{ correction, jpeg: await jpegThumbnailOf(picture) }]);
  return stored.corrections.some(({ id }) => id === correction.id);
}
