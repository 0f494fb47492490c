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

export interface Correction extends Feedback {
  id: string;
  /** What we had said, which shows which words are the user's own. */
  original: string;
  pinned: boolean;
  /** Best first. Absent until the correction is first learned. */
  variants?: Variant[];
}

export interface CorrectedPicture extends Correction {
  picture: Picture;
}
