/** The rest of stage 1: SigLIP names the picture and its parts from the open vocabulary. */
import { difference, sortBy } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import { iou, WHOLE } from "../../image/geometry.ts";
import { pool } from "../../models/base/grid.ts";
import { sigmoid, unit, type Floats } from "../../onnx/tensor.ts";
import { nameInputs, SURE, withChances, type Calibration } from "./calibration.ts";
import type { Detections } from "./detect.ts";
import type { LabelScores } from "./label-scores.ts";
import { isTrusted, nameOf, type Region } from "./region.ts";

/** SigLIP's best name for the picture, where it is not sure enough to be said plainly. */
export interface Guess {
  name: string;
  chance: number;
  /** Whether it is said beside any caption: SigLIP is sure and the decoder is not, or the user wants such things named. */
  isDue?: boolean;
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
/** Lower, since windows give only a rough box. */
const RIVAL_IOU = 0.15;

/** SigLIP reads, and would name whatever a picture's words speak of. So with text it names only the whole, and warily. */
export function named({ regions: detected, presence }: Detections, naming: Naming, hasText = false): Detections {
  const { scores, calibration, lexicon, tokens } = naming;
  const mistaken = detected.filter((region) => isMistaken(region, naming));
  const regions = difference(detected, mistaken);
  const chances = new Map(mistaken.map(({ label }) => [label, 0]));
  const isBarred = (name: string): boolean => mightNameAPerson(name, { regions: detected, presence }, naming);
  let guess: Guess | undefined;

  for (const [window, best] of scores.best.slice(0, hasText ? 1 : undefined).entries()) {
    if (lexicon.data.names[best].activity || isBarred(best)) continue;
    // Among the faint votes of a part, a word as broad as "food" wins by its many kinds alone.
    const candidates = lexicon
      .namesFor(best)
      .slice(0, window ? 1 : undefined)
      .map((name) => {
        const chance = sigmoid(calibration.logit("name", nameInputs(scores.evidence(name, window), hasText)));
        // Among so many windows some name always fits by luck, so a part must also pass the check that allows for that.
        return { name, chance: window ? chance * presence.get(name)! : chance };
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
      // "Aircraft" stands for the label "airplane", and says less.
      const isBroader = lexicon.namesFor(host.label).includes(name);
      regions[regions.indexOf(host)] = { ...host, ...confirmed, name: isBroader ? undefined : name };
    } else if (!known) {
      const box = lexicon.isSetting(name) ? WHOLE : scores.boxOf(name);
      const features = unit(pool(tokens, box));
      regions.push({
        label: name,
        category: lexicon.categoryOf(name),
        box,
        features,
        confidence: chance,
        interest,
        count: 1,
      });
    }
  }
  const checked = withChances(presence, chances);
  const isNamed = regions.some((region) => isTrusted(region) && region.label === scores.best[0]);
  return {
    regions: regions.filter((region) => !(isNamed && isRenamed(region, naming))),
    guess,
    presence: { get: (label) => (isBarred(label) ? 0 : checked.get(label)) },
  };
}

/** Whether SigLIP sees something else of the same sort in a region's place, and no sign of it: a duck for a dog. */
function isMistaken({ label, box }: Region, { scores, calibration, lexicon }: Naming): boolean {
  const [best] = scores.best;
  const sameSort = lexicon.namesFor(label).at(-1) === lexicon.namesFor(best).at(-1);
  const rival = sameSort && !lexicon.overlap(label, best) && iou(box, scores.boxOf(best)) > RIVAL_IOU;
  return rival && calibration.logit("noun", scores.evidenceAnywhere(label)) < 0;
}

/** Whether a region is the picture's subject, for which the detector has only a near word: a car for a camper van. */
function isRenamed({ label }: Region, { scores, lexicon }: Naming): boolean {
  const [best] = scores.best;
  const isOther =
    lexicon.namesFor(label).at(-1) === lexicon.namesFor(best).at(-1) && !lexicon.kindsOf(best).includes(label);
  const hasOwnPart = scores.best.some(
    (name, window) => lexicon.kindsOf(name).includes(label) || scores.share(label, window) >= 0.5,
  );
  return isOther && !hasOwnPart && scores.share(best) >= SURE && !lexicon.data.detectable.includes(best);
}

/** An animal's name on a person is the worst mistake that we could make. Only the detector's own animals are exempt. */
function mightNameAPerson(name: string, { regions, presence }: Detections, { scores, lexicon }: Naming): boolean {
  if (lexicon.categoryOf(name) !== "animals" || presence.get("person")! < MAY_BE_PERSON) return false;
  const kinds = lexicon.kindsOf(name);
  if (kinds.some((kind) => PRIMATES.includes(kind))) return true;
  if (lexicon.isExhaustive(name) || regions.some((region) => isTrusted(region) && kinds.includes(region.label)))
    return false;
  return regions.some(({ category, box }) => category === "people" && iou(box, scores.boxOf(name)) > SAME_PLACE);
}
