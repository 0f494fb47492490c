/** The parts of a picture that a taught word could stand for, and the one that a correction means. */
import { maxBy } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import { toView } from "../../image/framing.ts";
import { iou, WHOLE, type Box } from "../../image/geometry.ts";
import { pool } from "../../models/base/grid.ts";
import { unit } from "../../onnx/tensor.ts";
import type { Analysis } from "../../pipeline/analysis/analysis.ts";
import { WINDOWS } from "../../pipeline/regions/label-scores.ts";
import { nameOf } from "../../pipeline/regions/region.ts";
import type { RankedRegion } from "../../pipeline/regions/select.ts";
import type { Correction } from "../../shared/correction.ts";
import { suggestWord, type English } from "./suggest.ts";

/** Likeness to the user's examples is evidence too, so a faint detection will do. */
const FAINTEST = 0.35;
const MOST_CANDIDATES = 8;
const MARKED_IOU = 0.3;

/** The detected things, and the picture as a whole under SigLIP's best name, which is there even for an unknown thing. */
export function candidatesIn(analysis: Analysis, lexicon: Lexicon): RankedRegion[] {
  const detected = analysis.regions.filter(({ confidence }) => confidence >= FAINTEST).slice(0, MOST_CANDIDATES);
  const whole = analysis.appearance.depicts ? [regionAt(WHOLE, analysis, lexicon)] : [];
  return [...detected, ...whole];
}

/** A region for any box. It takes over a detection that has a name for the same thing. */
function regionAt(box: Box, { regions, scores, image }: Analysis, lexicon: Lexicon): RankedRegion {
  const name = scores.best[WINDOWS.indexOf(maxBy(WINDOWS, (window) => iou(window, box))!)];
  const known = regions.find((region) => lexicon.overlap(nameOf(region), name));
  const found = { id: name, label: name, category: lexicon.categoryOf(name), confidence: 0, interest: 1, salience: 1 };
  return { ...(known ?? { ...found, features: unit(pool(image, box)), count: 1 }), box };
}

/** Our own label for a word, if it is one that we know. */
export const labelOf = (text = "", lexicon: Lexicon): string | undefined =>
  lexicon.mentions(text).find(({ start, end }) => !start && end === text.length)?.label;

export function subjectOf(correction: Correction, analysis: Analysis, english: English): RankedRegion {
  const { lexicon } = english;
  const candidates = candidatesIn(analysis, lexicon);
  const known = correction.word?.isName ? undefined : labelOf(correction.word?.text ?? correction.label, lexicon);
  const detected = candidates.find((region) => known && lexicon.overlap(nameOf(region), known));
  if (correction.box) {
    const box = toView(correction.box, analysis.view);
    // A box around a cat fits the bed that it lies on just as well.
    const things = candidates.filter(
      (region) =>
        analysis.regions.includes(region) &&
        !lexicon.isSetting(region.label) &&
        (!known || region.category === lexicon.categoryOf(known)),
    );
    const nearest = maxBy(things, (region) => iou(region.box, box));
    const fitting = detected ?? (nearest && iou(nearest.box, box) >= MARKED_IOU ? nearest : undefined);
    return fitting ? { ...fitting, box } : regionAt(box, analysis, lexicon);
  }
  const { subject } = suggestWord(correction, english) ?? {};
  const things = candidates.filter(({ label }) => !lexicon.isSetting(label));
  const leftOut = things.filter(({ label }) => !lexicon.findAlike(correction.caption, label));
  const animal = (correction.word?.isName && things.find(({ category }) => category === "animals")) || undefined;
  return (
    candidates.find((region) => subject && lexicon.overlap(nameOf(region), subject)) ??
    detected ??
    animal ??
    (correction.word ? leftOut.at(0) : undefined) ??
    things.at(0) ??
    regionAt(WHOLE, analysis, lexicon)
  );
}
