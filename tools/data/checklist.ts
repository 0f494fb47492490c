/**
 * Captions leave out most clothes and scenery, so they cannot teach when such a thing is absent. For 800 training
 * photos, checklist.json says which of these are visible. It is model-labelled, by looking at each photo.
 */
import { uniq } from "es-toolkit";
import checklist from "./checklist.json" with { type: "json" };
import type { AnyPhoto } from "./dataset.ts";

const SEEN = new Map(Object.entries(checklist).map(([id, labels]) => [id, labels.split(" ").filter(Boolean)]));

/** Prominent, legible writing. It is on the checklist, but names no region. */
export const WRITING = "text";

export const CHECKED = uniq([...SEEN.values()].flat())
  .filter((label) => label !== WRITING)
  .sort();

export const checklistOf = ({ id }: AnyPhoto): string[] | undefined => SEEN.get(id);
