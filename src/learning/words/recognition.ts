/** Finds what the user taught in a new picture, and how far their LoRA should act on it. */
import { groupBy, maxBy, meanBy, uniqBy } from "es-toolkit";
import { iou, WHOLE } from "../../image/geometry.ts";
import { dot, unit, weightedMean } from "../../onnx/tensor.ts";
import type { Analysis } from "../../pipeline/analysis/analysis.ts";
import { withChances } from "../../pipeline/regions/calibration.ts";
import type { Region } from "../../pipeline/regions/region.ts";
import type { Category } from "../../shared/description.ts";
import { bestMatch, visualFeaturesOf, type Norms, type VisualFeatures } from "./likeness.ts";
import { regionAt } from "./term.ts";

/** What is remembered of one correction, to know its subject again. */
export interface Exemplar extends VisualFeatures {
  id: string;
  term?: string;
  /** What the detector takes the subject for; empty if for nothing. */
  label: string;
  category: Category;
  /** Features of the whole picture. */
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
  /** Between these, the LoRA fades in on pictures that resemble a corrected one as a whole. */
  scene: [0.78, 0.92],
};

/** The detector's confidence at which a region is considered at all, and at which its kind is taken as settled. */
const [FAINTEST, CONFIRMED] = [0.35, 0.5];
const RENAMED_PRESENCE = 0.3;

interface Match {
  region: Region;
  term: string;
  score: number;
}

export function recognise(
  analysis: Analysis,
  exemplars: Exemplar[],
  norms: Norms,
): Pick<Analysis, "regions" | "presence"> & { strength: number } {
  const byTerm = groupBy(
    exemplars.filter(({ term }) => term),
    ({ term }) => `:${term!.toLowerCase()}`,
  );
  const matches = Object.values(byTerm).flatMap(
    (examples) => matchOf(analysis, consistent(examples), exemplars, norms) ?? [],
  );
  const taught = uniqBy(
    matches.sort((a, b) => b.score - a.score),
    ({ region }) => region.label,
  );
  const replaced = ({ label, box }: Region): boolean =>
    taught.some(({ region }) => (region.label ? region.label === label : box !== WHOLE && iou(region.box, box) > 0.7));

  const scene = visualFeaturesOf(analysis, { box: WHOLE }, norms).shape;
  const nearest = Math.max(...exemplars.map((exemplar) => dot(exemplar.scene, scene)));
  const [from, to] = LIKENESS.scene;
  return {
    // What the user took the trouble to name matters most, so it is selected first.
    regions: [
      ...taught.map(({ region, term }) => ({
        ...region,
        // It keeps the id of the detection that it renames.
        id: region.label || `taught:${term}`,
        label: term,
        name: undefined,
        confidence: 1,
        salience: 1,
        taught: true,
      })),
      ...analysis.regions.filter((region) => !replaced(region)),
    ],
    // Naming "a cat" beside "Miso" would be heard as a second animal.
    presence: withChances(analysis.presence, new Map(taught.map(({ region }) => [region.label, RENAMED_PRESENCE]))),
    strength: Math.min(1, Math.max(0, (nearest - from) / (to - from))),
  };
}

/** Without a marked region, we may have tied a word to the wrong thing. A majority of its examples outvotes that. */
function consistent(examples: Exemplar[]): Exemplar[] {
  const largest = maxBy(Object.values(groupBy(examples, ({ label }) => `:${label}`)), ({ length }) => length)!;
  return largest.length > examples.length / 2 ? largest : examples;
}

function matchOf(analysis: Analysis, examples: Exemplar[], exemplars: Exemplar[], norms: Norms): Match | undefined {
  const prototype = unit(weightedMean(examples.map(({ shape }) => shape)));
  const labels = examples.map(({ label }) => label);
  const candidates: Region[] = analysis.regions.filter(
    ({ label, confidence }) => labels.includes(label) && confidence >= FAINTEST,
  );
  if (labels.includes(""))
    candidates.push(regionAt(bestMatch(analysis, prototype, norms), analysis), regionAt(WHOLE, analysis));
  const matches = candidates.flatMap((region) => {
    const features = visualFeaturesOf(analysis, region, norms);
    const score = dot(features.shape, prototype);
    const accepted = fits(features, score, region, examples) && !closerToAnother(features, region, examples, exemplars);
    return accepted ? { region, score, term: examples.at(-1)!.term! } : [];
  });
  return maxBy(matches, ({ score }) => score);
}

function fits(features: VisualFeatures, score: number, region: Region, examples: Exemplar[]): boolean {
  const name = /^\p{Lu}/u.test(examples[0].term!);
  // Likeness may be loose only where the detector confirms the kind of thing.
  const confirmed =
    region.label && region.confidence >= CONFIRMED && examples.every(({ label }) => label === region.label);
  const bar = name && region.category === "people" ? LIKENESS.people : confirmed ? barFor(examples) : LIKENESS.usual;
  const colours = unit(weightedMean(examples.map((example) => example.colours)));
  return score >= bar && (!name || region.category !== "animals" || dot(features.colours, colours) >= LIKENESS.colours);
}

function barFor(examples: Exemplar[]): number {
  if (examples.length < 2) return LIKENESS.usual;
  const spread = meanBy(examples, (example) => {
    const others = examples.filter((other) => other !== example).map(({ shape }) => shape);
    return dot(example.shape, unit(weightedMean(others)));
  });
  return Math.max(LIKENESS.loosest, Math.min(LIKENESS.usual, LIKENESS.shareOfSpread * spread));
}

/** Whether the user called something still more like this region by another word. */
function closerToAnother(
  features: VisualFeatures,
  { label }: Region,
  examples: Exemplar[],
  exemplars: Exemplar[],
): boolean {
  const likeness = (exemplar: Exemplar): number =>
    dot(exemplar.shape, features.shape) + dot(exemplar.colours, features.colours) / 2;
  const own = Math.max(...examples.map(likeness));
  return exemplars.some(
    (exemplar) => exemplar.label === label && !examples.includes(exemplar) && likeness(exemplar) > own,
  );
}
