import type { Box } from "../image/geometry.ts";
import type { Picture } from "../image/picture.ts";

const TEXT_VARIANTS = ["synonym", "backTranslation", "paraphrase"] as const;
export const PICTURE_VARIANTS = ["rotation", "blur", "optical", "grid", "flip"] as const;
export const VARIANT_KINDS = [...TEXT_VARIANTS, ...PICTURE_VARIANTS, "cutmix"] as const;
export type VariantKind = (typeof VARIANT_KINDS)[number];
export type PictureVariantKind = (typeof PICTURE_VARIANTS)[number];

/** Its pixels are not kept: they follow from the kind and the seed. */
export interface Variant {
  kind: VariantKind;
  caption: string;
  seed: number;
  /** For CutMix, the correction whose picture the marked object is pasted into. */
  partner?: string;
  rating?: "good" | "bad";
}

/** What the user said about a picture. */
export interface Feedback {
  caption: string;
  /** A region that they marked, and what is there. */
  box?: Box;
  label?: string;
}

/** A word that carries over to other pictures. */
export interface TaughtWord {
  text: string;
  /** A name stands for one individual, and any other word for a kind of thing. */
  isName: boolean;
}

/** The phrase that tells the user what a correction teaches, and its values. */
export const promiseOf = (word?: TaughtWord | null): ["promiseNone" | "promiseName" | "promiseKind", string] => [
  word ? (word.isName ? "promiseName" : "promiseKind") : "promiseNone",
  word?.text ?? "",
];

/** Its caption is empty where the user only denied a word. */
export interface Correction extends Feedback {
  id: string;
  /** What we had said, which shows which words are the user's own. */
  original: string;
  pinned: boolean;
  /** Null where it applies to its own picture only. Absent in format 1, until it is first learned. */
  word?: TaughtWord | null;
  /** Taught words that the user says are wrong for this picture. */
  denied?: string[];
  /** Best first. Absent until the correction is first learned. */
  variants?: Variant[];
}

/** The outcome of saving, with all that it takes to undo it. */
export interface Saved extends Pick<Correction, "id" | "word"> {
  /** Absent where the picture had no correction. */
  before?: Correction;
}

export interface CorrectedPicture extends Correction {
  picture: Picture;
}
