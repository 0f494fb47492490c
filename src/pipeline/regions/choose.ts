/** The end of stage 3: how many of the ranked regions are sure enough to say, and which of them share a sentence. */
import { partition, uniqWith } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import type { RegionId } from "../../shared/description.ts";
import { DEFAULT_DETAIL } from "../../shared/limits.ts";
import { isWorn, type Region } from "./region.ts";
import type { RankedRegion } from "./select.ts";

/** How sure the detector must be. */
const CONFIDENCE = {
  trusted: 0.7,
  /** For COCO's objects, where a mistake is a thing that is not there rather than a loose word for one that is. */
  object: 0.75,
  /** For checked labels beyond the default level. The checklist missed some, so their chances are understated. */
  checked: 0.62,
  /** For the remaining labels beyond the default level, which are the least reliable. */
  unchecked: 0.82,
};
/** What fewer captions than this would name makes a clumsy sentence, and is listed instead. */
const SALIENCE = { sentence: 0.15, worn: 0.03 };
/** More regions than these make one sentence invent ways to join them. */
const SENTENCE = { things: 4, worn: 2 };
/** That a person has hands or a mouth goes without saying. */
const NOTABLE_BODY_PARTS = ["hair", "beard"];
/** These only repeat, more vaguely, what the sentence has named. */
const VAGUE = ["room", "food", "fruit", "vegetable", "container", "tray"];

export const isTrusted = ({ confidence }: Region): boolean => confidence >= CONFIDENCE.trusted;

const isSalient = ({ salience }: RankedRegion): boolean => salience >= SALIENCE.sentence;

const isSure = (region: Region, lexicon: Lexicon): boolean =>
  lexicon.isExhaustive(region.label) ? region.confidence >= CONFIDENCE.object : isTrusted(region);

function isWorthDetail(region: RankedRegion, lexicon: Lexicon): boolean {
  const { label, category, confidence, taught } = region;
  if (!taught && (VAGUE.includes(label) || (category === "bodyparts" && !NOTABLE_BODY_PARTS.includes(label))))
    return false;
  if (lexicon.isExhaustive(label)) return isSure(region, lexicon);
  return confidence >= (lexicon.isChecked(label) ? CONFIDENCE.checked : CONFIDENCE.unchecked);
}

const distinct = (regions: RankedRegion[], lexicon: Lexicon): RankedRegion[] =>
  uniqWith(regions, (a, b) => lexicon.overlap(a.label, b.label));

/** The regions for the caption's sentence. */
export function mainRegions(ranked: RankedRegion[], detail: number, lexicon: Lexicon): RankedRegion[] {
  const wanted = (region: RankedRegion, rank: number): boolean =>
    (isSure(region, lexicon) && (!rank || isSalient(region))) ||
    (detail > DEFAULT_DETAIL &&
      isWorn(region.category) &&
      region.salience >= SALIENCE.worn &&
      isWorthDetail(region, lexicon));
  const chosen = distinct(ranked.filter(wanted), lexicon).slice(0, detail);
  const [worn, others] = partition(chosen, ({ category }) => isWorn(category));
  const things = others.slice(0, SENTENCE.things);
  // Clothes join a sentence about their wearer easily, and make no sense without one.
  const wearer = things.some(({ category }) => category === "people" || category === "animals");
  return [...things, ...(wearer || !things.length ? worn.slice(0, SENTENCE.worn) : [])];
}

/** The regions that are not told yet, under any name, best first. */
export function furtherRegions(ranked: RankedRegion[], told: RegionId[], lexicon: Lexicon): RankedRegion[] {
  const wearer = ranked.some((region) => region.category === "people" && isTrusted(region));
  const said = ranked.filter(({ id }) => told.includes(id));
  const fresh = ranked.filter(
    ({ label, category }) =>
      (wearer || !isWorn(category)) && !said.some((other) => lexicon.overlap(other.label, label)),
  );
  return distinct(
    fresh.filter((region) => isWorthDetail(region, lexicon)),
    lexicon,
  );
}
