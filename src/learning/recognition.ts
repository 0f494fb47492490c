/** Finds what the user taught in a new picture, and how far their adapter should act on it. */
import { groupBy, maxBy, meanBy, uniqBy } from "es-toolkit";
import { dot, unit, weightedMean } from "../networks/tensor.ts";
import type { Sight } from "../pipeline/describer.ts";
import { iou, WHOLE } from "../pipeline/geometry.ts";
import type { Category, Region } from "../pipeline/region.ts";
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
  colours: 0.78,
  /** A wrong name on a stranger does real harm, and we have no face recognition. */
  people: 0.8,
  /** Between these, the adapter fades in on pictures that resemble a corrected one as a whole. */
  scene: [0.78, 0.92],
};

const [FAINTEST, VOUCHED] = [0.35, 0.5];
const RENAMED_PRESENCE = 0.3;

interface Match {
  region: Region;
  term: string;
  score: number;
}

export function recognise(
  sight: Sight,
  lessons: Lesson[],
  norms: Norms,
): Pick<Sight, "regions" | "presence"> & { strength: number } {
  const byTerm = groupBy(
    lessons.filter(({ term }) => term),
    ({ term }) => `:${term!.toLowerCase()}`,
  );
  const matches = Object.values(byTerm).flatMap(
    (examples) => matchOf(sight, consistent(examples), lessons, norms) ?? [],
  );
  const taught = uniqBy(
    matches.sort((a, b) => b.score - a.score),
    ({ region }) => region.label,
  );
  const replaced = ({ label, box }: Region): boolean =>
    taught.some(({ region }) => (region.label ? region.label === label : box !== WHOLE && iou(region.box, box) > 0.7));

  const scene = lookOf(sight, { box: WHOLE }, norms).shape;
  const nearest = Math.max(...lessons.map((lesson) => dot(lesson.scene, scene)));
  const [from, to] = LIKENESS.scene;
  return {
    // What the user took the trouble to name matters most, so it is selected first.
    regions: [
      ...taught.map(({ region, term }) => ({ ...region, label: term, confidence: 1, salience: 1, taught: true })),
      ...sight.regions.filter((region) => !replaced(region)),
    ],
    // Naming "a cat" beside "Miso" would be heard as a second animal.
    presence: new Map([
      ...sight.presence,
      ...taught.map(({ region }): [string, number] => [region.label, RENAMED_PRESENCE]),
    ]),
    strength: Math.min(1, Math.max(0, (nearest - from) / (to - from))),
  };
}

/** Without a marked region, we may have tied a word to the wrong thing. A majority of its examples outvotes that. */
function consistent(examples: Lesson[]): Lesson[] {
  const largest = maxBy(Object.values(groupBy(examples, ({ label }) => `:${label}`)), ({ length }) => length)!;
  return largest.length > examples.length / 2 ? largest : examples;
}

function matchOf(sight: Sight, examples: Lesson[], lessons: Lesson[], norms: Norms): Match | undefined {
  const prototype = unit(weightedMean(examples.map(({ shape }) => shape)));
  const labels = examples.map(({ label }) => label);
  const candidates: Region[] = sight.regions.filter(
    ({ label, confidence }) => labels.includes(label) && confidence >= FAINTEST,
  );
  if (labels.includes("")) candidates.push(regionAt(bestMatch(sight, prototype, norms), sight), regionAt(WHOLE, sight));
  const matches = candidates.flatMap((region) => {
    const look = lookOf(sight, region, norms);
    const score = dot(look.shape, prototype);
    const accepted = fits(look, score, region, examples) && !outdone(look, region, examples, lessons);
    return accepted ? { region, score, term: examples.at(-1)!.term! } : [];
  });
  return maxBy(matches, ({ score }) => score);
}

function fits(look: Look, score: number, region: Region, examples: Lesson[]): boolean {
  const name = /^\p{Lu}/u.test(examples[0].term!);
  // Likeness may be loose only where the detector vouches for the kind of thing.
  const vouched = region.label && region.confidence >= VOUCHED && examples.every(({ label }) => label === region.label);
  const bar = name && region.category === "people" ? LIKENESS.people : vouched ? barFor(examples) : LIKENESS.usual;
  const colours = unit(weightedMean(examples.map((example) => example.colours)));
  return score >= bar && (!name || region.category !== "animals" || dot(look.colours, colours) >= LIKENESS.colours);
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
