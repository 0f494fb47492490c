/** The things that are not told yet, and where things are. Places come straight from boxes, so they invent nothing. */
import { listed } from "../../english/grammar.ts";
import { fixedPhrase, type PhraseKey } from "../../english/phrases.ts";
import { fromView } from "../../image/framing.ts";
import { area, cells, centre, overlap, type Box } from "../../image/geometry.ts";
import { passage } from "../../shared/description.ts";
import type { Analysis } from "../analysis/analysis.ts";
import { mentionOf } from "../caption/grounding.ts";
import { furtherRegions, sayable } from "../regions/choose.ts";
import { nameOf } from "../regions/region.ts";
import type { RankedRegion } from "../regions/select.ts";
import { borneOut } from "./claims.ts";
import type { Step } from "./step.ts";

const MAX_LISTED = 6;
const MAX_PLACED = 3;
const ONE_PLACE = { area: 0.35, heat: 0.4, share: 0.85 };
const PLACES = [
  ["placeTopLeft", "placeTop", "placeTopRight"],
  ["placeLeft", "placeMiddle", "placeRight"],
  ["placeBottomLeft", "placeBottom", "placeBottomRight"],
] as const;

/** The full-size look must see them too. */
export const furtherThings: Step = async ({ analysis, told, lexicon, captioner, lookAtView }) => {
  const ids = told.flatMap(({ regionIds }) => regionIds);
  const heard = told.flatMap(({ source, text }) => (source === "picture" ? [] : text)).join(" ");
  const further = furtherRegions(analysis.regions, ids, lexicon).filter(
    ({ label }) => !lexicon.findAlike(heard, label),
  );
  const { regions: drafted } = await captioner.list(analysis, further.slice(0, MAX_LISTED));
  if (!drafted.length) return [];
  const verdicts = await borneOut(
    drafted.map(({ words }) => words),
    { analysis, lexicon, look: await lookAtView() },
  );
  const regions = drafted.filter((_, index) => verdicts[index]);
  const text = fixedPhrase("alsoVisible", listed(regions.map(({ words }) => words)));
  return { passages: regions.length ? [passage("model", "list", text, regions)] : [], regions };
};

/** Only COCO's objects have boxes good enough for this. */
export const layout: Step = async ({ analysis, lexicon, told }) => {
  const heard = told.map(({ text }) => text).join(" ");
  const placed = sayable(analysis.regions, lexicon)
    .filter((region) => lexicon.isExhaustive(region.label) && hasOnePlace(region, analysis))
    .flatMap((region) => {
      // In the words that the reader knows it by.
      const noun = mentionOf(region, heard, lexicon);
      const thing = noun ? heard.slice(noun.start, noun.end).toLowerCase() : region.taught && nameOf(region);
      return thing ? { ...region, words: fixedPhrase("layoutThing", thing) } : [];
    })
    .slice(0, MAX_PLACED);
  const clauses = placed.map(({ words, box }) => `${words} ${placeOf(fromView(box, analysis.view))}`);
  return placed.length ? [passage("model", "layout", fixedPhrase("layout", clauses.join("; ")), placed)] : [];
};

/** Whether its box is small, holds nearly all that looks like such a thing, and is where SigLIP sees it. */
function hasOnePlace({ label, box, heat = [] }: RankedRegion, { scores }: Analysis): boolean {
  const hot = cells(Math.sqrt(heat.length)).filter((_, index) => heat[index] >= ONE_PLACE.heat);
  const inside = hot.filter((cell) => overlap(cell, box) > 0);
  const agrees = overlap(box, scores.windowOf(label)) > 0.3 * area(box);
  return agrees && area(box) <= ONE_PLACE.area && inside.length >= ONE_PLACE.share * hot.length;
}

/** "at the top left" */
export function placeOf(box: Box): string {
  const [x, y] = centre(box);
  const key: PhraseKey = PLACES[y < 0.3 ? 0 : y > 0.7 ? 2 : 1][x < 0.36 ? 0 : x > 0.64 ? 2 : 1];
  return fixedPhrase(key);
}
