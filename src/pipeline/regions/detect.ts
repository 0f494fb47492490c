/** Stage 1: from the patch head's heat maps to boxes. */
import { maxBy, partition, sumBy } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import { iou, WHOLE, type Box } from "../../image/geometry.ts";
import { pool } from "../../models/base/grid.ts";
import type { ModelSizes } from "../../models/base/vision-language.ts";
import type { Graph, Value } from "../../onnx/graph.ts";
import { row, sigmoid, unit, type Floats, type Weights } from "../../onnx/tensor.ts";
import type { Presence } from "./calibration.ts";
import { blobsOf, smoothed } from "./heat-map.ts";
import type { Guess } from "./name.ts";
import { patchHead } from "./patch-head.ts";
import type { Region } from "./region.ts";

export interface Detections {
  regions: Region[];
  presence: Presence;
  guess?: Guess;
}

/** A box is kept when the three best labels of its category add up to this at its peak. */
const CATEGORY_BAR = 0.3;
const NMS_IOU = 0.3;
/** Two labels this sure are two things, such as a pizza on a table, however much they overlap. */
const CERTAIN = 0.85;
const FAINT = 0.1;

/** What the head says of one label. */
type LabelScore = Omit<Region, "box" | "features" | "count"> & { map(): number[] };
type Proposal = LabelScore & { box: Box; strength: number; certain?: boolean };

export function detectorHead(graph: Graph, sizes: ModelSizes, lexicon: Lexicon): Record<string, Value> {
  const labels = lexicon.data.detectable.length;
  const { classes, verdict } = patchHead(graph, sizes, { name: "regions", hidden: 384, labels });
  return { classes, presence: verdict("presence"), named: verdict("named") };
}

export function detect(head: Weights, presence: Presence, tokens: Floats, lexicon: Lexicon): Region[] {
  const all = labelScores(head, presence, lexicon);
  const [settings, things] = partition(
    all.filter(({ confidence }) => confidence >= FAINT),
    ({ label }) => lexicon.isSetting(label),
  );
  // A wall overlaps most things and is no rival to any, so checked labels are suppressed among themselves.
  const boxed = partition(proposals(things, lexicon), ({ label }) => lexicon.isChecked(label)).flatMap(
    nonMaxSuppression,
  );
  return [...boxed, ...surroundings(settings, lexicon)].map(
    ({ box, category, label, confidence, interest, heat }): Region => {
      return { box, category, label, confidence, interest, heat, features: unit(pool(tokens, box)), count: 1 };
    },
  );
}

function labelScores({ classes, named }: Weights, presence: Presence, lexicon: Lexicon): LabelScore[] {
  return lexicon.data.detectable.map((label, index) => {
    return {
      label,
      category: lexicon.categoryOf(label),
      confidence: presence.get(label)!,
      interest: sigmoid(named.data[index]),
      map: () => smoothed(Array.from({ length: classes.dims[0] }, (_, patch) => sigmoid(row(classes, patch)[index]))),
    };
  });
}

function proposals(things: LabelScore[], lexicon: Lexicon): Proposal[] {
  const maps = things.map((thing) => ({ thing, heat: thing.map() }));
  return maps.flatMap(({ thing, heat }) => {
    const { label, category, confidence } = thing;
    const rivals = maps.filter((map) => map.thing.category === category);
    const certain =
      lexicon.isChecked(label) || (confidence > CERTAIN && category === "other" && lexicon.isExhaustive(label));
    return blobsOf(heat).flatMap(({ box, peak }) => {
      const best = rivals.map((map) => map.heat[peak] * map.thing.confidence).sort((a, b) => b - a);
      const strength = heat[peak] * confidence;
      return sumBy(best.slice(0, 3), Number) > CATEGORY_BAR ? { ...thing, box, heat, strength, certain } : [];
    });
  });
}

/** NMS: keeps the strongest of the boxes that overlap within a category, strongest first. */
export function nonMaxSuppression<Item extends Pick<Proposal, "box" | "category" | "label" | "strength" | "certain">>(
  items: Item[],
): Item[] {
  const kept: Item[] = [];
  for (const item of items.toSorted((a, b) => b.strength - a.strength)) {
    const rivals = kept.filter((other) =>
      item.certain ? other.label === item.label : other.category === item.category,
    );
    if (!rivals.some((other) => iou(other.box, item.box) > NMS_IOU)) kept.push(item);
  }
  return kept;
}

/** Ground such as grass or water, and the likeliest name for the whole scene. A second would mostly be its synonym. */
function surroundings(settings: LabelScore[], lexicon: Lexicon): (LabelScore & { box: Box })[] {
  const [grounds, scenes] = partition(
    settings.filter(({ confidence }) => confidence > CATEGORY_BAR),
    ({ label }) => lexicon.isChecked(label),
  );
  const scene = maxBy(scenes, ({ confidence }) => confidence);
  return [...grounds, ...(scene ? [scene] : [])].map((setting) => ({ ...setting, box: WHOLE }));
}
