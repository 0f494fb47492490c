/** What the user's feedback makes of a picture's correction. Nothing that they gave before is dropped unasked. */
import { isEqual, pick, union, without } from "es-toolkit";
import type { Picture } from "../image/picture.ts";
import type { Feedback, TaughtWord } from "../shared/correction.ts";
import { captionOf, imageTextOf, type Description } from "../shared/description.ts";
import { feedbackSchema } from "../shared/feedback-schema.ts";
import { recaptioned } from "./augment/variants.ts";
import { fingerprintOf } from "./exact/fingerprint.ts";
import { findExactMatch, type KnownPictures } from "./exact/match.ts";
import type { StoredCorrection } from "./store.ts";
import { wordOf, type English } from "./words/suggest.ts";

export const earlierCorrection = (
  picture: Picture,
  said: Description,
  known: KnownPictures<StoredCorrection>,
): Promise<StoredCorrection | undefined> => findExactMatch({ picture, text: async () => imageTextOf(said) }, known);

/** A record that says nothing yet. `said` is the untaught description. */
export const emptyCorrection = (id: string, picture: Picture, said: Description): StoredCorrection => ({
  id,
  caption: "",
  original: captionOf(said),
  imageText: imageTextOf(said),
  word: null,
  pinned: false,
  fingerprint: fingerprintOf(picture),
  createdAt: Date.now(),
  updatedAt: 0,
});

/** The very same record, if the feedback changes nothing. */
export function revised(earlier: StoredCorrection, feedback: Feedback, english: English): StoredCorrection {
  const { caption, box, label } = feedbackSchema.parse(feedback);
  const fields = ["caption", "box", "label"] as const;
  const next = { ...earlier, caption, box, label };
  if (fields.every((field) => isEqual(earlier[field], next[field]))) return earlier;
  // What the user decided stands, unless their new text points to another word.
  const [before, after] = [earlier, next].map((texts) => wordOf(texts, english));
  const word: TaughtWord | null | undefined = isEqual(before, after) ? earlier.word : after;
  return {
    ...next,
    word,
    denied: earlier.denied && without(earlier.denied, word?.text ?? ""),
    variants: caption === earlier.caption ? earlier.variants : recaptioned(earlier.variants, caption),
  };
}

export const denying = (earlier: StoredCorrection, word: string): StoredCorrection => ({
  ...earlier,
  denied: union(earlier.denied ?? [], [word]),
  word: earlier.word?.text === word ? null : earlier.word,
});

export const feedbackOf = (correction: StoredCorrection): Feedback => pick(correction, ["caption", "box", "label"]);
