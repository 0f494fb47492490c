/** Stage 1: from the region head's scores to boxes. */
import { range, sumBy } from "es-toolkit";
import type { Graph, Value } from "../networks/graph.ts";
import { regionHead } from "../networks/region-head.ts";
import { row, sigmoid, unit, type Floats, type Weights } from "../networks/tensor.ts";
import { PATCH_GRID, PATCH_WIDTH, pool } from "./encoder.ts";
import { cells, centre, clip, iou, WHOLE, type Box } from "./geometry.ts";
import type { Lexicon } from "./lexicon.ts";
import { CATEGORIES, type Region } from "./region.ts";

export interface Detections {
  regions: Region[];
  /** For each label that the detector knows, how likely the picture is to hold one. */
  presence: Map<string, number>;
}

/** A patch proposes a box when its three best labels of one category add up to this. */
const CATEGORY_BAR = 0.3;
const SUPPRESSION_IOU = 0.3;
/** Patches this much weaker than a label's best patch are its fringe, and would give stray boxes. */
const FRINGE = 0.6;
const FAINT = 0.05;
const MAX_REGIONS = 24;

type Proposal = Omit<Region, "features" | "count"> & { strength: number };

export function detector(graph: Graph, lexicon: Lexicon): Record<string, Value> {
  const shape = { name: "regions", width: PATCH_WIDTH, hidden: 384, patches: PATCH_GRID ** 2 };
  return regionHead(graph, { ...shape, labels: lexicon.data.detectable.length }, CATEGORIES.length);
}

export function detect(head: Weights, tokens: Floats, lexicon: Lexicon): Detections {
  const presence = new Map(lexicon.data.detectable.map((label, index) => [label, sigmoid(head.presence.data[index])]));
  const regions = [...suppress(proposals(head, presence, lexicon)), ...setting(presence, lexicon)]
    .slice(-MAX_REGIONS)
    .map(({ box, category, label, confidence }) => {
      return { box, category, label, confidence, features: unit(pool(tokens, box)), count: 1 };
    });
  return { regions, presence };
}

function proposals({ classes, sides }: Weights, presence: Map<string, number>, lexicon: Lexicon): Proposal[] {
  const grid = cells(Math.sqrt(classes.dims[0]));
  const maps = lexicon.data.detectable.flatMap((label, index) => {
    const confidence = presence.get(label)!;
    if (confidence < FAINT || lexicon.isSetting(label)) return [];
    const heat = grid.map((_, patch) => sigmoid(row(classes, patch)[index]));
    const peak = Math.max(...heat);
    return { label, confidence, category: lexicon.categoryOf(label), heat: heat.map((value) => value / peak) };
  });
  return CATEGORIES.flatMap((category, slot) => {
    const own = maps.filter((map) => map.category === category);
    return grid.flatMap((cell, patch) => {
      const strengthOf = ({ heat, confidence }: (typeof maps)[number]): number => heat[patch] * confidence;
      const best = own.toSorted((a, b) => strengthOf(b) - strengthOf(a)).slice(0, 3);
      if (sumBy(best, strengthOf) <= CATEGORY_BAR || best[0].heat[patch] < FRINGE) return [];
      const [x, y] = centre(cell);
      const [left, up, right, down] = range(4).map((side) => Math.max(0.02, row(sides, patch)[4 * slot + side]));
      // A patch near the middle of an object judges its sides best.
      const central = (Math.min(left, right) / Math.max(left, right)) * (Math.min(up, down) / Math.max(up, down));
      const box: Box = clip([x - left, y - up, x + right, y + down]);
      const { label, confidence } = best[0];
      return { box, category, label, confidence, strength: strengthOf(best[0]) * central ** 0.1 };
    });
  });
}

/** Keeps the strongest of the boxes that overlap within a category. Returns the strongest last. */
export function suppress<Item extends Pick<Proposal, "box" | "category" | "strength">>(items: Item[]): Item[] {
  const kept: Item[] = [];
  for (const item of items.toSorted((a, b) => b.strength - a.strength)) {
    const beaten = kept.some((other) => other.category === item.category && iou(other.box, item.box) > SUPPRESSION_IOU);
    if (!beaten) kept.unshift(item);
  }
  return kept;
}

/** The likeliest name for the whole scene. A second would mostly be its synonym. */
function setting(presence: Map<string, number>, lexicon: Lexicon): Proposal[] {
  return [...presence]
    .filter(([label, confidence]) => confidence > CATEGORY_BAR && lexicon.isSetting(label))
    .sort((a, b) => b[1] - a[1])
    .slice(0, 1)
    .map(([label, confidence]) => ({ box: WHOLE, category: "other", label, confidence, strength: confidence }));
}
