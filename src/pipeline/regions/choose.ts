/** The end of stage 3: how many of the ranked regions are sure enough to say, and which of them share a sentence. */
import { difference, partition, union, uniqWith } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import type { RegionId } from "../../shared/description.ts";
import { isTrusted, isWorn } from "./region.ts";
import type { RankedRegion } from "./select.ts";

/** What fewer captions than this would name makes a clumsy sentence, and is listed instead. */
const SALIENCE = { sentence: 0.15, worn: 0.03 };
/** More regions than these make one sentence invent ways to join them. */
const SENTENCE = { things: 4, worn: 2 };
/** That a person has hands or a mouth goes without saying. */
const NOTABLE_BODY_PARTS = ["hair", "beard"];
/** These only repeat, more vaguely, what the sentence has named. */
const VAGUE = ["room", "food", "fruit", "vegetable", "container", "tray"];

export interface Plan {
  sentence: RankedRegion[];
  /** Named after it, in a list. */
  listed: RankedRegion[];
}

export const isVague = (name: string): boolean => VAGUE.includes(name);

const goesWithoutSaying = ({ label, category, taught }: RankedRegion): boolean =>
  !taught && (isVague(label) || (category === "bodyparts" && !NOTABLE_BODY_PARTS.includes(label)));

/** All that may be said, best first and each thing once. Every level and "Describe more" take from this one list. */
export function sayable(ranked: RankedRegion[], lexicon: Lexicon): RankedRegion[] {
  const sure = ranked.filter(isTrusted);
  const wearer = sure.some(({ category }) => category === "people" || category === "animals");
  // A thing is said by its most exact name, at the rank of its best one.
  const exact = (region: RankedRegion): RankedRegion => {
    const narrower = sure.find(({ label }) => lexicon.kindsOf(label).indexOf(region.label) > 0);
    return narrower && !region.taught
      ? { ...narrower, salience: Math.max(narrower.salience, region.salience) }
      : region;
  };
  const worthSaying = (region: RankedRegion, rank: number): boolean =>
    !rank || (!goesWithoutSaying(region) && (wearer || !isWorn(region.category)));
  return uniqWith(sure.map(exact).filter(worthSaying), (a, b) => lexicon.overlap(a.label, b.label));
}

/** A higher level only ever adds to the plan of a lower one. Until it can fill a sentence, it takes only what belongs there. */
export function planFor(ranked: RankedRegion[], detail: number, lexicon: Lexicon): Plan {
  const all = sayable(ranked, lexicon);
  const chosen = all
    .filter(({ salience }, rank) => !rank || detail >= SENTENCE.things || salience >= SALIENCE.sentence)
    .slice(0, detail);
  const [worn, others] = partition(chosen, (region) => isWorn(region.category) && region !== chosen[0]);
  const things = others
    .filter(({ salience }, rank) => !rank || salience >= SALIENCE.sentence)
    .slice(0, SENTENCE.things);
  // Clothes join a sentence about their wearer easily, and make no sense without one.
  const wearer = things.some(({ category }) => category === "people" || category === "animals");
  const clothes = worn.filter(({ salience }) => wearer && salience >= SALIENCE.worn).slice(0, SENTENCE.worn);
  const sentence = [...things, ...clothes];
  // What the user keeps adding comes on top of the level, and in the list. In the sentence it would push out other words.
  const wanted = all.filter((region) => region.wanted && detail > 1);
  return { sentence, listed: difference(union(chosen, wanted), sentence) };
}

/** The regions that are not told yet, under any name, best first. */
export function furtherRegions(ranked: RankedRegion[], told: RegionId[], lexicon: Lexicon): RankedRegion[] {
  const said = ranked.filter(({ id }) => told.includes(id));
  return sayable(ranked, lexicon).filter(({ label }) => !said.some((other) => lexicon.overlap(other.label, label)));
}
