/** The decoder's say on what SigLIP and the detector found. Where it flatly denies a thing, that is only a guess. */
import type { Lexicon } from "../../english/lexicon.ts";
import { isThere } from "../../english/questions.ts";
import { DEFAULT_DETAIL } from "../../shared/limits.ts";
import type { Analysis } from "./analysis.ts";
import type { Look } from "./look.ts";
import { withChances } from "../regions/calibration.ts";
import { planFor } from "../regions/choose.ts";
import { isWorn, nameOf } from "../regions/region.ts";
import type { RankedRegion } from "../regions/select.ts";

type Findings = Pick<Analysis, "regions" | "presence" | "guess">;

/** The share of yes. On 54 pictures kept aside, the 4 names under it were all wrong. */
const DENIED = 0.1;
/** The detector is seldom wrong about one of COCO's things that it is this sure of. */
const CERTAIN = 0.9;
/** Too low for a caption to state, and high enough to offer as a guess. */
const CHANCE_LEFT = 0.45;

export async function withoutDenied(findings: Findings, look: Look, lexicon: Lexicon): Promise<Findings> {
  const { regions, presence } = findings;
  const isOpen = ({ label, name, category, confidence }: RankedRegion): boolean =>
    category !== "people" &&
    !isWorn(category) &&
    !lexicon.isSetting(label) &&
    !lexicon.isChecked(label) &&
    (!lexicon.isExhaustive(name ?? label) || confidence < CERTAIN);
  const asked = planFor(regions, DEFAULT_DETAIL, lexicon).sentence.filter(isOpen);
  const chances = await look.chancesOfYes(asked.map((region) => isThere(lexicon.withArticle(nameOf(region)))));
  const denied = asked.filter((_, index) => chances[index] < DENIED);
  const names = denied.map(nameOf);
  // Only a name from the open vocabulary may be the picture's subject.
  const subject = names.find((name) => !lexicon.isExhaustive(name));
  return {
    // A thing whose exact name is denied keeps its label.
    regions: regions.flatMap((region) =>
      !names.includes(nameOf(region))
        ? region
        : region.name && region.name !== region.label
          ? { ...region, name: undefined }
          : [],
    ),
    presence: withChances(presence, new Map(names.map((name) => [name, CHANCE_LEFT]))),
    guess: subject ? { name: subject, chance: CHANCE_LEFT, isDue: true } : findings.guess,
  };
}
