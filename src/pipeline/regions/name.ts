/** The rest of stage 1: SigLIP names the picture and its parts from the open vocabulary. */
import { sortBy } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import { iou, WHOLE } from "../../image/geometry.ts";
import { pool } from "../../models/base/grid.ts";
import { sigmoid, unit, type Floats } from "../../onnx/tensor.ts";
import { SURE, withChances, type Calibration } from "./calibration.ts";
import type { Detections } from "./detect.ts";
import type { LabelScores } from "./label-scores.ts";
import { isTrusted, nameOf } from "./region.ts";

/** SigLIP's best name for the picture, where it is not sure enough to be said plainly. */
export interface Guess {
  name: string;
  chance: number;
}

export interface Naming {
  scores: LabelScores;
  calibration: Calibration;
  lexicon: Lexicon;
  /** The picture's image tokens. */
  tokens: Floats;
}

/** From this chance on, a picture may show a person, and so no part of it may be taken for an animal lightly. */
const MAY_BE_PERSON = 0.1;
const PRIMATES = ["ape", "monkey"];
const SAME_PLACE = 0.5;

export function named({ regions: detected, presence }: Detections, naming: Naming): Detections {
  const { scores, calibration, lexicon, tokens } = naming;
  const regions = [...detected];
  const chances = new Map<string, number>();
  const isBarred = (name: string): boolean => mightNameAPerson(name, { regions: detected, presence }, naming);
  let guess: Guess | undefined;

  for (const [window, best] of scores.best.entries()) {
    if (lexicon.data.names[best].activity || isBarred(best)) continue;
    const candidates = lexicon.namesFor(best).map((name) => {
      const chance = sigmoid(calibration.logit("name", scores.evidence(name, window)));
      // Among so many windows some name always fits by luck, so a part also needs the check that allows for that.
      return { name, chance: window ? Math.min(chance, presence.get(name)!) : chance };
    });
    const sure = candidates.find(({ chance }) => chance >= SURE);
    if (!window && sure !== candidates[0]) [guess] = candidates;
    if (!sure || lexicon.categoryOf(sure.name) === "people") continue;

    const { name, chance } = sure;
    const kinds = lexicon.kindsOf(name);
    const interest = scores.share(name);
    for (const kind of kinds) chances.set(kind, Math.max(chance, chances.get(kind) ?? presence.get(kind)!));
    const hosts = regions.filter(({ label }) => kinds.includes(label));
    const known = regions.some((region) => isTrusted(region) && lexicon.overlap(nameOf(region), name));
    if (!window && hosts.length) {
      const [host] = sortBy(hosts, [({ label }) => kinds.indexOf(label)]);
      const confirmed = { confidence: Math.max(chance, host.confidence), interest: Math.max(interest, host.interest) };
      regions[regions.indexOf(host)] = { ...host, ...confirmed, name };
    } else if (!known) {
      const box = lexicon.isSetting(name) ? WHOLE : scores.boxOf(name);
      const features = unit(pool(tokens, box));
      regions.push({ label: name, category: lexicon.categoryOf(name), box, features, confidence: chance, interest, count: 1 });
    }
  }
  const checked = withChances(presence, chances);
  return { regions, guess, presence: { get: (label) => (isBarred(label) ? 0 : checked.get(label)) } };
}

/** An animal's name on a person is the worst mistake that we could make. Only the detector's own animals are exempt. */
function mightNameAPerson(name: string, { regions, presence }: Detections, { scores, lexicon }: Naming): boolean {
  if (lexicon.categoryOf(name) !== "animals" || presence.get("person")! < MAY_BE_PERSON) return false;
  const kinds = lexicon.kindsOf(name);
  if (kinds.some((kind) => PRIMATES.includes(kind))) return true;
  if (lexicon.isExhaustive(name) || regions.some((region) => isTrusted(region) && kinds.includes(region.label))) return false;
  return regions.some(({ category, box }) => category === "people" && iou(box, scores.boxOf(name)) > SAME_PLACE);
}
