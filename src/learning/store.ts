/** Where corrections and what was learned from them are kept: IndexedDB in the extension, and memory in Node. */
import { resize, type Picture } from "../image/picture.ts";
import type { Correction, Feedback } from "../shared/correction.ts";
import { captionOf, imageTextOf, type Description } from "../shared/description.ts";
import { feedbackSchema } from "../shared/feedback-schema.ts";
import { fingerprintOf } from "./exact/fingerprint.ts";
import { findExactMatch, type KnownPicture } from "./exact/match.ts";
import type { Learned, Training } from "./learner.ts";
import type { Exemplar } from "./words/recognition.ts";

export interface StoredCorrection extends Correction, KnownPicture {
  /** Milliseconds since 1970. Corrections are learned in the order of creation. */
  createdAt: number;
  updatedAt: number;
}

export interface StoredExemplar extends Exemplar {
  /** "pending" once the LoRA has been reset, until this correction is learned again. */
  outcome: "learned" | "rolledBack" | "pending";
}

export interface StoredTraining extends Training {
  /** The model that the exemplars and the LoRA were computed with. */
  modelVersion?: string;
  /** Changes at every reset, so an update that began before it is thrown away. */
  epoch: string;
}

export interface LearningState {
  /** Oldest first. */
  corrections: StoredCorrection[];
  exemplars: StoredExemplar[];
  /** Absent while there are no corrections. */
  training?: StoredTraining;
}

export interface CorrectionStore {
  read(): Promise<LearningState>;
  /** Nothing if the correction has been deleted. */
  pictureOf(id: string): Promise<Picture | undefined>;
  /** Writes all or nothing, and nothing if the correction or the training state has changed since it was read. */
  saveLearned(correction: StoredCorrection, before: StoredTraining, learned: Learned): Promise<void>;
}

/** Twice the side of low resolution, which leaves room for rotation and for a later model. */
const STORED_PIXELS = 512 * 512;

/** The picture at the size at which it is stored. */
export function thumbnailOf(picture: Picture): Picture {
  const scale = Math.min(1, Math.sqrt(STORED_PIXELS / (picture.width * picture.height)));
  return resize(picture, Math.ceil(picture.width * scale), Math.ceil(picture.height * scale));
}

/** The record of new feedback. It takes over the id of an earlier correction of the same picture. */
export async function correctionOf(
  { picture, feedback, original }: { picture: Picture; feedback: Feedback; original: Description },
  stored: Pick<LearningState, "corrections"> & Pick<CorrectionStore, "pictureOf">,
  freshId: string,
): Promise<StoredCorrection> {
  const imageText = imageTextOf(original);
  const earlier = await findExactMatch({ picture, text: async () => imageText }, stored.corrections, stored.pictureOf);
  return {
    ...feedbackSchema.parse(feedback),
    id: earlier?.id ?? freshId,
    original: captionOf(original),
    imageText,
    pinned: earlier?.pinned ?? false,
    fingerprint: fingerprintOf(picture),
    createdAt: earlier?.createdAt ?? Date.now(),
    updatedAt: Date.now(),
  };
}

export function unlearned({ corrections, exemplars }: LearningState): StoredCorrection[] {
  const done = new Set(exemplars.filter(({ outcome }) => outcome !== "pending").map(({ id }) => id));
  return corrections.filter(({ id }) => !done.has(id));
}
