/** The user's own biases for the selection network: the sorts of thing that they keep adding, or keep taking out. */
import { compact, difference, groupBy, partition, uniq } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import type { Analysis } from "../../pipeline/analysis/analysis.ts";
import { isVague, sayable } from "../../pipeline/regions/choose.ts";
import type { Guess } from "../../pipeline/regions/name.ts";
import { isTrusted, nameOf } from "../../pipeline/regions/region.ts";
import { guessIn } from "../../pipeline/wording.ts";
import type { Correction } from "../../shared/correction.ts";
import { isUnknown, type English } from "../words/suggest.ts";

/**
 * What one correction did with each sort of thing that was there to be said. A sort is a label, a broader word for it,
 * or a category. "passed" is one that neither we nor the user named.
 */
export type Changes = Record<string, "added" | "passed" | "removed" | "kept">;
export type Preferences = Record<string, "wanted" | "unwanted">;

/** The share of occasions on which a change must be made, with one occasion held out and two of doubt added. */
const STEADY = 0.6;
/** Below this chance, a detection is not worth even a "perhaps". */
const WORTH_GUESSING = 0.5;

function sortsOf(name: string, lexicon: Lexicon): string[] {
  const category = lexicon.categoryOf(name);
  return uniq([
    ...lexicon.kindsOf(name),
    ...compact([category !== "other" && category, lexicon.isSetting(name) && "setting"]),
  ]);
}

/** Things that are sure or worth a guess, likeliest first. */
function offered(analysis: Analysis): Guess[] {
  const detected = analysis.regions.map((region) => ({ name: nameOf(region), chance: region.confidence }));
  return [...detected.filter(({ chance }) => chance >= WORTH_GUESSING), ...compact([guessIn(analysis)])]
    .filter(({ name }) => !isVague(name))
    .sort((a, b) => b.chance - a.chance);
}

/** `subject` is the thing that the correction's word, or any noun that we do not know, stands for. */
export function changesIn(
  { caption, original, word }: Pick<Correction, "caption" | "original" | "word">,
  subject: string,
  analysis: Analysis,
  english: English,
): Changes {
  const { lexicon } = english;
  const namesIn = (text: string): string[] =>
    lexicon.mentions(text).map(({ label, start, end }) => lexicon.exactName(text.slice(start, end)) ?? label);
  const sortsIn = (names: string[]): string[] => names.flatMap((name) => sortsOf(name, lexicon));
  const [ours, theirs] = [original, caption].map((text) => namesIn(text).filter((name) => !isVague(name)));
  const hasUnknown = caption.match(/(?<!\S)\p{Ll}{3,}/gu)?.some((own) => isUnknown(own, english));
  const renamed = word ? [subject] : hasUnknown ? [guessIn(analysis)?.name ?? subject] : [];
  const [said, named] = [sortsIn(ours), sortsIn([...theirs, ...renamed])];
  // A word of the user's own for a sort that we named is another way of asking for more of it.
  const fresh = sortsIn([...difference(theirs, ours), ...(word?.isName ? [] : renamed)]);
  const there = sortsIn(offered(analysis).map(({ name }) => name));
  return Object.fromEntries([
    ...there.map((sort) => [sort, named.includes(sort) ? "added" : "passed"]),
    ...said.map((sort) => [sort, !named.includes(sort) ? "removed" : fresh.includes(sort) ? "added" : "kept"]),
  ]);
}

/** A preference is kept only if, with any one correction held out, the rest would still have it. */
export function preferencesOf(corrections: Changes[]): Preferences {
  const bySort = groupBy(corrections.flatMap(Object.entries), ([sort]) => `:${sort}`);
  return Object.fromEntries(
    Object.values(bySort).flatMap((entries): [string, Preferences[string]][] => {
      const count = (change: string): number => entries.filter(([, own]) => own === change).length;
      const isSteady = (made: number, notMade: number): boolean => (made - 1) / (made - 1 + notMade + 2) >= STEADY;
      const [[sort]] = entries;
      if (isSteady(count("added"), count("passed") + count("removed"))) return [[sort, "wanted"]];
      return isSteady(count("removed"), count("kept") + count("added")) ? [[sort, "unwanted"]] : [];
    }),
  );
}

/** The very same analysis where they change nothing. */
export function withPreferences(analysis: Analysis, preferences: Preferences, lexicon: Lexicon): Analysis {
  const has = (name: string, sort: string): boolean => sortsOf(name, lexicon).includes(sort);
  const [wanted, unwanted] = ["wanted", "unwanted"].map((own) =>
    Object.keys(preferences).filter((sort) => preferences[sort] === own),
  );
  const sure = sayable(analysis.regions, lexicon).filter((region) => !isVague(nameOf(region)));
  const best = wanted.map((sort) => sure.find((region) => has(nameOf(region), sort))?.id);
  const missing = wanted.filter((_, index) => !best[index]);
  const guess = offered(analysis).find(({ name }) => missing.some((sort) => has(name, sort)));
  // A picture's subject, a person or an animal is never left out.
  const [dropped, kept] = partition(
    analysis.regions,
    (region) =>
      isTrusted(region) &&
      region.id !== sure[0]?.id &&
      !["people", "animals"].includes(region.category) &&
      unwanted.some((sort) => has(nameOf(region), sort)),
  );
  if (!guess && !dropped.length && !best.some(Boolean)) return analysis;
  return {
    ...analysis,
    regions: [
      ...kept.map((region) => (best.includes(region.id) ? { ...region, wanted: true } : region)),
      ...dropped.map((region) => ({ ...region, salience: 0 })),
    ],
    guess: guess ? { ...guess, isDue: true } : analysis.guess,
  };
}
