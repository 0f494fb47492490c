/** Stage 1: from the region head's heat maps to boxes. */
import { sumBy } from "es-toolkit";
import type { Graph, Value } from "../networks/graph.ts";
import { regionHead } from "../networks/region-head.ts";
import { row, sigmoid, unit, type Floats, type Weights } from "../networks/tensor.ts";
import { pool } from "./encoder.ts";
import { iou, WHOLE } from "./geometry.ts";
import { blobsOf, smoothed } from "./heat-map.ts";
import type { Lexicon } from "./lexicon.ts";
import type { Region } from "./region.ts";

export interface Detections {
  regions: Region[];
  /** For each label that the detector knows, how likely the picture is to hold one. */
  presence: Map<string, number>;
}

/** A box is kept when the three best labels of its category add up to this at its peak. */
const CATEGORY_BAR = 0.3;
const SUPPRESSION_IOU = 0.3;
/** Two labels this sure are two things, such as a pizza on a table, however much they overlap. */
const CERTAIN = 0.85;
const FAINT = 0.1;

type Proposal = Omit<Region, "features" | "count"> & { strength: number; certain?: boolean };

export function detector(graph: Graph, lexicon: Lexicon): Record<string, Value> {
  return regionHead(graph, { name: "regions", hidden: 384, labels: lexicon.data.detectable.length });
}

export function detect(head: Weights, tokens: Floats, lexicon: Lexicon): Detections {
  const presence = new Map(lexicon.data.detectable.map((label, index) => [label, sigmoid(head.presence.data[index])]));
  const kept = [...suppress(proposals(head.classes, presence, lexicon)), ...setting(presence, lexicon)];
  const regions = kept.map(({ box, category, label, confidence }) => {
    return { box, category, label, confidence, features: unit(pool(tokens, box)), count: 1 };
  });
  return { regions, presence };
}

/** Where not every instance was boxed, the head learned how likely a thing is to be named, which is less. */
function confidenceOf(label: string, presence: number, lexicon: Lexicon): number {
  return presence ** (lexicon.isExhaustive(label) ? 1.4 : 0.35);
}

function proposals(classes: Floats, presence: Map<string, number>, lexicon: Lexicon): Proposal[] {
  const maps = lexicon.data.detectable.flatMap((label, index) => {
    const confidence = confidenceOf(label, presence.get(label)!, lexicon);
    if (presence.get(label)! < FAINT || lexicon.isSetting(label)) return [];
    const heat = smoothed(Array.from({ length: classes.dims[0] }, (_, patch) => sigmoid(row(classes, patch)[index])));
    return { label, confidence, category: lexicon.categoryOf(label), heat };
  });
  return maps.flatMap(({ heat, ...found }) =>
    blobsOf(heat).flatMap(({ box, peak }) => {
      const rivals = maps.filter(({ category }) => category === found.category);
      const best = rivals.map((map) => map.heat[peak] * map.confidence).sort((a, b) => b - a);
      const certain = found.confidence > CERTAIN && found.category === "other" && lexicon.isExhaustive(found.label);
      const strength = heat[peak] * presence.get(found.label)!;
      return sumBy(best.slice(0, 3), Number) > CATEGORY_BAR ? { ...found, box, strength, certain } : [];
    }),
  );
}

/** Keeps the strongest of the boxes that overlap within a category, strongest first. */
export function suppress<Item extends Omit<Proposal, "confidence">>(items: Item[]): Item[] {
  const kept: Item[] = [];
  for (const item of items.toSorted((a, b) => b.strength - a.strength)) {
    const rivals = kept.filter((other) =>
      item.certain ? other.label === item.label : other.category === item.category,
    );
    if (!rivals.some((other) => iou(other.box, item.box) > SUPPRESSION_IOU)) kept.push(item);
  }
  return kept;
}

/** The likeliest name for the whole scene. A second would mostly be its synonym. */
function setting(presence: Map<string, number>, lexicon: Lexicon): Proposal[] {
  return [...presence]
    .filter(([label, chance]) => chance > CATEGORY_BAR && lexicon.isSetting(label))
    .sort((a, b) => b[1] - a[1])
    .slice(0, 1)
    .map(([label, strength]) => ({
      box: WHOLE,
      category: "other",
      label,
      strength,
      confidence: confidenceOf(label, strength, lexicon),
    }));
}
