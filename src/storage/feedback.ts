/** Saves what the user says of a picture, and works out what it teaches. It needs no model, so it never waits for one. */
import { omit, once } from "es-toolkit";
import { jpegOf } from "../browser/canvas.ts";
import { modelFiles } from "../browser/model-files.ts";
import { Lexicon } from "../english/lexicon.ts";
import { vocabularyOf } from "../english/vocabulary.ts";
import type { Picture } from "../image/picture.ts";
import { denying, earlierCorrection, emptyCorrection, feedbackOf, revised } from "../learning/revise.ts";
import { thumbnailOf, touched, type StoredCorrection } from "../learning/store.ts";
import type { English } from "../learning/words/suggest.ts";
import { parseJson } from "../models/base/files.ts";
import type { Feedback, Saved } from "../shared/correction.ts";
import type { Description } from "../shared/description.ts";
import { changeCorrection, deleteCorrection, putCorrections } from "./corrections.ts";
import { databaseStore } from "./database-store.ts";

const english = once(async (): Promise<English> => ({
  lexicon: new Lexicon(parseJson(await modelFiles("lexicon.json"))),
  vocabulary: vocabularyOf(parseJson(await modelFiles("vocabulary.json"))),
}));

/** `said` is the picture's untaught description. */
export interface Seen {
  picture: Picture;
  said: Description;
}

/** What the editor starts from, for a picture that is corrected already. */
export async function earlierFeedback({ picture, said }: Seen): Promise<Feedback | undefined> {
  const [earlier] = await Promise.all([earlierCorrection(picture, said, databaseStore), english()]);
  return earlier?.caption ? feedbackOf(earlier) : undefined;
}

export async function saveFeedback(seen: Seen, feedback: Feedback): Promise<Saved> {
  const words = await english();
  return save(seen, (earlier) => revised(earlier, feedback, words));
}

export const saveDenial = (seen: Seen, word: string): Promise<Saved> => save(seen, (earlier) => denying(earlier, word));

export async function editFeedback(id: string, feedback: Feedback): Promise<StoredCorrection> {
  const words = await english();
  return changeCorrection(id, (earlier) => revised(earlier, feedback, words));
}

async function save({ picture, said }: Seen, change: (earlier: StoredCorrection) => StoredCorrection): Promise<Saved> {
  const earlier = await earlierCorrection(picture, said, databaseStore);
  if (earlier) {
    const { id, word } = await changeCorrection(earlier.id, change);
    return { id, word, before: omit(earlier, ["fingerprint"]) };
  }
  const correction = touched(change(emptyCorrection(crypto.randomUUID(), picture, said)));
  await putCorrections([{ correction, jpeg: await jpegOf(thumbnailOf(picture)) }]);
  return { id: correction.id, word: correction.word };
}

export async function undoSave({ id, before }: Saved): Promise<void> {
  if (!before) return void (await deleteCorrection(id));
  // A message drops fields that are undefined, so each is named.
  const { caption, box, label, word, denied, variants } = before;
  await changeCorrection(id, (stored) => ({ ...stored, caption, box, label, word, denied, variants }));
}
