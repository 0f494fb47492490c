/** Chooses a correction's variants, and turns them into pictures to train on. */
import { difference } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import type { Vocabulary } from "../../english/vocabulary.ts";
import { namesASide } from "../../english/words.ts";
import type { Box } from "../../image/geometry.ts";
import type { Picture } from "../../image/picture.ts";
import type { Rewrite } from "../../models/t5/rewriter.ts";
import {
  PICTURE_VARIANTS,
  type CorrectedPicture,
  type PictureVariantKind,
  type Variant,
} from "../../shared/correction.ts";
import type { Random } from "../../shared/random.ts";
import type { Augmentation } from "../../shared/settings.ts";
import { changePicture, paste } from "./picture-variants.ts";
import { distinct, rewrittenVariants, synonymVariants } from "./text-variants.ts";

export interface VariantOptions {
  kinds: Augmentation[];
  holdsText: boolean;
  lexicon: Lexicon;
  vocabulary: Vocabulary;
  random: Random;
  /** Another stored correction, for CutMix. */
  partner?: CorrectedPicture;
  withRewriter<Result>(work: (rewrite: Rewrite) => Promise<Result>): Promise<Result>;
}

const augmentationOf = ({ kind }: Variant): Augmentation =>
  kind === "cutmix" ? "joint" : changesPicture(kind) ? "picture" : "text";

/** The correction's variants, and new ones of each wanted kind that it has none of. */
export async function toppedUp(correction: CorrectedPicture, from: VariantOptions): Promise<Variant[]> {
  const { caption, label, box, variants: kept = [] } = correction;
  const { random, partner } = from;
  const kinds = difference(from.kinds, kept.map(augmentationOf));
  const variants: Omit<Variant, "seed">[] = [];
  if (kinds.includes("text")) {
    const rewritten = await from.withRewriter((rewrite) =>
      rewrittenVariants(correction, rewrite, from.lexicon, random),
    );
    variants.push(...distinct(caption, [...synonymVariants(correction, from.vocabulary, random), ...rewritten]));
  }
  if (kinds.includes("picture")) {
    const mayFlip = !from.holdsText && !namesASide(caption);
    variants.push(...PICTURE_VARIANTS.filter((kind) => kind !== "flip" || mayFlip).map((kind) => ({ kind, caption })));
  }
  if (kinds.includes("joint") && partner?.caption && box && label && !partner.caption.includes(label)) {
    const joined = `${partner.caption.replace(/[\s.]+$/, "")} and ${label}.`;
    variants.push({ kind: "cutmix", caption: joined, partner: partner.id });
  }
  return [...kept, ...variants.map((variant) => ({ ...variant, seed: random.integer(0, 2 ** 30) }))];
}

/** For a new caption, changed pictures still hold. Rewordings of the old one stay only if the user rated them. */
export const recaptioned = (variants: Variant[] | undefined, caption: string): Variant[] | undefined =>
  variants?.flatMap((variant) => {
    const holds = changesPicture(variant.kind) && !(variant.kind === "flip" && namesASide(caption));
    return holds ? { ...variant, caption } : variant.rating ? variant : [];
  });

const changesPicture = (kind: string): kind is PictureVariantKind => PICTURE_VARIANTS.some((known) => known === kind);

/** A variant's picture; nothing where it is the original, or where the CutMix partner is gone. */
export function pictureOfVariant(
  { kind, seed }: Variant,
  { picture, box }: { picture: Picture; box?: Box },
  partner?: Picture,
): Picture | undefined {
  if (changesPicture(kind)) return changePicture(picture, kind, seed);
  return kind === "cutmix" && partner && box ? paste(picture, box, partner, seed) : undefined;
}

/** Bad variants are left out. The rest weigh less the lower they stand, and more when rated good. */
export function weighted(variants: Variant[]): { variant: Variant; weight: number }[] {
  const kept = variants.filter(({ rating }) => rating !== "bad");
  return kept.map((variant, rank) => ({
    variant,
    weight: (1 - rank / (2 * kept.length)) * (variant.rating ? 1 : 0.7),
  }));
}
