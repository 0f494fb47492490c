/** Finds what the user taught in a new picture, and how far their adapter should act on it. */
import { groupBy, maxBy, meanBy, uniqBy } from "es-toolkit";
import { dot, unit, weightedMean } from "../networks/tensor.ts";
import { isTrusted } from "../pipeline/captioner.ts";
import type { Sight } from "../pipeline/describer.ts";
import { iou, WHOLE } from "../pipeline/geometry.ts";
import type { Category, Region } from "../pipeline/region.ts";
import type { RankedRegion } from "../pipeline/selection.ts";
import { bestMatch, lookOf, type Look, type Norms } from "./likeness.ts";
import { regionAt } from "./subject.ts";

/** What is remembered of one correction, to know its subject again. */
export interface Lesson extends Look {
  id: string;
  term?: string;
  /** What the detector takes the subject for; empty if for nothing. */
  label: string;
  category: Category;
  /** The look of the whole picture. */
  scene: Float32Array;
}

/** Cosines. */
const LIKENESS = {
  /** A region must be this like a term's examples, or less if they differ more than that among themselves. */
  usual: 0.55,
  loosest: 0.25,
  /** How much of the examples' likeness to each other a new region needs. */
  shareOfSpread: 0.6,
  /** A name is one individual, so its colours must agree too. */
  colours: 0.83,
  /** A wrong name on a stranger does real harm, and we have no face recognition. */
  people: 0.8,
  /** Between these, the adapter fades in on pictures that resemble a corrected one as a whole. */
  scene: [0.78, 0.92],
};

export function recognise(
  sight: Sight,
  lessons: Lesson[],
  norms: Norms,
): { regions: RankedRegion[]; strength: number } {
  const scene = lookOf(sight, WHOLE, norms).shape;
  const nearest = Math.max(...lessons.map((lesson) => dot(lesson.scene, scene)));
  const [from, to] = LIKENESS.scene;

  const named = lessons.filter(({ term }) => term);
  const matches = Object.values(groupBy(named, ({ term }) => `:${term!.toLowerCase()}`)).flatMap((examples) => {
    const prototype = unit(weightedMean(examples.map(({ shape }) => shape)));
    const labels = examples.map(({ label }) => label);
    const candidates: Region[] = sight.regions.filter((region) => isTrusted(region) && labels.includes(region.label));
    if (labels.includes(""))
      candidates.push(regionAt(bestMatch(sight, prototype, norms), sight), regionAt(WHOLE, sight));
    const scored = candidates.flatMap((region) => {
      const look = lookOf(sight, region.box, norms);
      const score = dot(look.shape, prototype);
      return fits(look, score, region, examples) && !outdone(look, region, examples, lessons) ? { region, score } : [];
    });
    const best = maxBy(scored, ({ score }) => score);
    return best ? { ...best, term: examples.at(-1)!.term! } : [];
  });

  const taught = uniqBy(
    matches.sort((a, b) => b.score - a.score),
    ({ region }) => region.label,
  );
  const replaced = (region: Region): boolean =>
    taught.some(
      (match) =>
        match.region.label === region.label ||
        (!match.region.label && iou(match.region.box, region.box) > 0.7 && region.box !== WHOLE),
    );
  // What the user took the trouble to name matters most, so it is selected first.
  const regions = [
    ...taught.map(({ region, term }) => ({ ...region, label: term, confidence: 1, salience: 1, taught: true })),
    ...sight.regions.filter((region) => !replaced(region)),
  ];
  return { regions, strength: Math.min(1, Math.max(0, (nearest - from) / (to - from))) };
}

function fits(look: Look, score: number, { category, label }: Region, examples: Lesson[]): boolean {
  const name = /^\p{Lu}/u.test(examples[0].term!);
  const bar = name && category === "people" ? LIKENESS.people : label ? barFor(examples) : LIKENESS.usual;
  const colours = unit(weightedMean(examples.map((example) => example.colours)));
  return score >= bar && (!name || category !== "animals" || dot(look.colours, colours) >= LIKENESS.colours);
}

function barFor(examples: Lesson[]): number {
  if (examples.length < 2) return LIKENESS.usual;
  const spread = meanBy(examples, (example) => {
    const others = examples.filter((other) => other !== example).map(({ shape }) => shape);
    return dot(example.shape, unit(weightedMean(others)));
  });
  return Math.max(LIKENESS.loosest, Math.min(LIKENESS.usual, LIKENESS.shareOfSpread * spread));
}

/** Whether the user called something still more like this region by another word. */
function outdone(look: Look, { label }: Region, examples: Lesson[], lessons: Lesson[]): boolean {
  const likeness = (lesson: Lesson): number => dot(lesson.shape, look.shape) + dot(lesson.colours, look.colours) / 2;
  const own = Math.max(...examples.map(likeness));
  return lessons.some((lesson) => lesson.label === label && !examples.includes(lesson) && likeness(lesson) > own);
}
