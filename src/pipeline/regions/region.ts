import type { Box } from "../../image/geometry.ts";
import type { Category } from "../../shared/description.ts";
import { SURE } from "./calibration.ts";

export const WORN: Category[] = ["clothing", "bodyparts"];

export const isWorn = (category: Category): boolean => WORN.includes(category);

export interface Region {
  box: Box;
  category: Category;
  label: string;
  /** SigLIP's more exact word for it, such as "duck" for the label "bird". */
  name?: string;
  /** The chance that the picture holds such a thing. */
  confidence: number;
  /** The share of captions that the detector expects to name such a thing. */
  interest: number;
  /** For each patch, how much it shows such a thing, from 0 to 1. */
  heat?: number[];
  /** The image tokens under the box, at unit length. */
  features: Float32Array;
  /** How many detections were merged into it. */
  count: number;
  /** For people and animals, the log odds that there is more than one. */
  several?: number;
  /** Whether the user has a word of their own for it. */
  taught?: boolean;
  /** Whether it is of a sort that the user keeps adding. */
  wanted?: boolean;
}

/** The word to say. */
export const nameOf = ({ name, label }: Pick<Region, "name" | "label">): string => name ?? label;

export const isTrusted = ({ confidence }: Region): boolean => confidence >= SURE;
