/** Builds the lexicon from the head nouns of the Entities phrases, the COCO classes, and the open vocabulary. */
import { maxBy, uniq } from "es-toolkit";
import pluralize from "pluralize";
import { Lexicon, type LexiconData } from "../../src/english/lexicon.ts";
import { broaderChain } from "../../src/english/names.ts";
import { wordsOf } from "../../src/english/words.ts";
import { CATEGORIES, type Category } from "../../src/shared/description.ts";
import { CHECKED } from "../data/checklist.ts";
import { hasPixels, type EntitiesPhoto } from "../data/dataset.ts";
import { listedNames } from "../data/names.ts";
import { tally } from "../data/tally.ts";
import * as lists from "../data/word-lists.ts";
import { commonest, isThing, mayOffend, sensesOf } from "../data/wordnet.ts";
import type { TrainingRun } from "./training-run.ts";

const MIN_USES = 6;
/** A word that is usually not the head of its phrase, like "white" or "group", names no thing. */
const MIN_HEAD_SHARE = 0.45;
const MIN_PHOTOS_TO_DETECT = 14;

export async function buildLexicon(run: TrainingRun): Promise<void> {
  const { data } = run;
  const [entities, coco] = [data.entities("train"), data.coco("train")];
  const { nouns, types, isMostlyNoun, used } = headNouns(entities);
  const exhaustive = uniq(coco.flatMap(({ boxes }) => boxes.map(({ label }) => lists.labelOfClass(label)))).sort();
  for (const label of uniq([...exhaustive, ...Object.keys(lists.SYNONYMS)])) {
    for (const noun of [label, ...(lists.SYNONYMS[label] ?? [])].flatMap((name) => [name, pluralize(name)])) {
      if (!lists.NOT_THINGS.has(noun) && noun !== "glasses") nouns.set(noun, label);
    }
  }

  const list = listedNames();
  // The decoder may offer any noun, and only those that the lexicon knows can be checked.
  const otherThings = used.filter((word) => word.length > 2 && isThing(commonest(sensesOf(word))) && !mayOffend(word));
  for (const name of [...Object.keys(list.names), ...otherThings]) {
    const chain = broaderChain(list.names, name).map((word) => nouns.get(word) ?? lists.labelOfClass(word));
    const label = chain.find((word) => exhaustive.includes(word)) ?? name;
    if (list.names[name]?.activity || lists.NOT_THINGS.has(name)) continue;
    for (const noun of [name, pluralize(name)].map((form) => wordsOf(form).join(" "))) {
      if (!nouns.has(noun) && isMostlyNoun(noun)) nouns.set(noun, label);
    }
  }

  const labels = uniq([...nouns.values(), ...Object.keys(list.names)]).sort();
  const categoryOf = (label: string): Category =>
    lists.CATEGORY_FIXES.find(([, members]) => members.has(label))?.[0] ??
    CATEGORIES.find((category) => category === types.get(label)) ??
    list.categories.get(label) ??
    "other";
  const isScene = (label: string): boolean => types.get(label) === "scene" && !lists.SCENERY.has(label);
  const lexicon: LexiconData = {
    nouns: Object.fromEntries([...nouns].sort()),
    categories: Object.fromEntries(
      labels.map((label) => [label, categoryOf(label)]).filter(([, is]) => is !== "other"),
    ),
    names: list.names,
    settings: labels.filter(
      (label) =>
        ([...lists.SETTINGS, ...list.settings].includes(label) && !CHECKED.includes(label)) ||
        (isScene(label) && !exhaustive.includes(label)),
    ),
    detectable: [],
    exhaustive,
    checked: CHECKED,
    implies: Object.fromEntries(
      Object.entries(lists.IMPLIED_BY).flatMap(([label, others]) => others.map((other) => [other, label])),
    ),
  };

  const reader = new Lexicon(lexicon);
  const captionSets = [
    ...coco.map(({ captions }) => captions),
    ...entities.filter(hasPixels).map((photo) => photo.sentences.map(({ text }) => text)),
  ];
  const named = captionSets.flatMap((texts) => uniq(reader.mentions(texts.join(". ")).map(({ label }) => label)));
  const photos = tally(named);
  const common = (label: string): boolean =>
    photos.get(label)! >= MIN_PHOTOS_TO_DETECT && !lists.TOO_GENERAL.has(label);
  lexicon.detectable = labels.filter((label) => [...exhaustive, ...CHECKED].includes(label) || common(label));
  await run.publishJson("lexicon.json", lexicon);
}

interface HeadNouns {
  /** Each noun's label. */
  nouns: Map<string, string>;
  /** Each label's commonest Entities type. */
  types: Map<string, string>;
  /** Every word of the captions. */
  used: string[];
  /** False for words such as "swing" and "orange", which captions mostly use as verbs or adjectives. */
  isMostlyNoun(word: string): boolean;
}

function headNouns(photos: EntitiesPhoto[]): HeadNouns {
  const sentences = photos.flatMap((photo) => photo.sentences);
  const uses = tally(sentences.flatMap(({ text }) => wordsOf(text)));
  const heads = new Map<string, string[]>();
  for (const { text, type } of sentences.flatMap(({ phrases }) => phrases)) {
    const head = wordsOf(text).at(-1) ?? "";
    if (!heads.has(head)) heads.set(head, []);
    heads.get(head)!.push(type);
  }

  const [nouns, types] = [new Map<string, string>(), new Map<string, string>()];
  for (const [word, seen] of [...heads].sort((a, b) => a[1].length - b[1].length)) {
    const [type] = maxBy([...tally(seen)], ([, count]) => count)!;
    const singular = pluralize.singular(word);
    const rare = seen.length < Math.max(MIN_USES, MIN_HEAD_SHARE * (uses.get(word) ?? 0));
    const participle = /.{3}ing$/.test(word) && !lists.NOUNS_IN_ING.has(word);
    if (rare || participle || type === "notvisual" || !/^[a-z]{3,}$/.test(word) || lists.NOT_THINGS.has(singular))
      continue;
    // Clothes such as "glasses" and "shorts" are not the plural of another thing.
    const wornInPairs = type === "clothing" && uses.get(word)! > (uses.get(singular) ?? 0);
    const label = type === "people" ? "person" : wornInPairs ? word : singular;
    nouns.set(word, label);
    types.set(label, type);
  }
  const isMostlyNoun = (word: string): boolean =>
    (uses.get(word) ?? 0) < MIN_USES || (heads.get(word)?.length ?? 0) >= MIN_HEAD_SHARE * uses.get(word)!;
  return { nouns, types, used: [...uses.keys()], isMostlyNoun };
}
