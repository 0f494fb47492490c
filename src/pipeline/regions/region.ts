import type { Box } from "../../image/geometry.ts";

/** In the order in which the ordering rules look for a place to start. */
export const CATEGORIES = ["people", "animals", "instruments", "vehicles", "other", "clothing", "bodyparts"] as const;
export type Category = (typeof CATEGORIES)[number];

export const isWorn = (category: Category): boolean => category === "clothing" || category === "bodyparts";

export interface Region {
  box: Box;
  category: Category;
  label: string;
  /** How sure the detector is that the picture holds such a thing. */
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
  /** Whether the label is the user's own word. */
  taught?: boolean;
}

/** A region as readers and the command line get it. */
export interface MentionedRegion extends Pick<Region, "box" | "category" | "label"> {
  words: string;
}
