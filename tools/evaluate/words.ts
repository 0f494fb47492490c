/** Teaches ten words, with three corrections each, and counts where they are then used. */
import { mean, sum } from "es-toolkit";
import { sentence } from "../../src/english/grammar.ts";
import type { Lexicon } from "../../src/english/lexicon.ts";
import { nounPhrase } from "../../src/english/noun-phrases.ts";
import { area } from "../../src/image/geometry.ts";
import { InMemoryLearning } from "../../src/node/in-memory-learning.ts";
import { each } from "../../src/node/progress.ts";
import { COATS } from "../data/coats.ts";
import { hasSubject, type WildPicture } from "../data/dataset.ts";
import { percent, printTable } from "../metrics/report.ts";
import type { Evaluation, Photo } from "./evaluation.ts";

const IN_COCO = { cat: "Miso", bus: "a zorvan", pizza: "a quindle", horse: "a brathy", motorcycle: "a plovix" };
const OUTSIDE = { snake: "a sillith", spider: "a krandle", lizard: "a vorple", monkey: "a tumbrick", soup: "a gloam" };
const EACH = 3;
/** Of the pictures with one subject that are no animal or dish, one in so many joins the negatives. */
const OTHERS = 30;

interface Labelled {
  photo: Photo;
  /** What it is plainly a picture of. */
  subjects: string[];
  /** All that it holds, however small. */
  holds: string[];
}

/** Our caption with a word in place of the noun phrase for `label`, or else of the first of its sort. */
export function withWord(ours: string, label: string, phrase: string, lexicon: Lexicon): string {
  const [first] = ours.replace(/^Unsure, perhaps /, "").split(/(?<=\.) /);
  const [nouns, sortOf] = [lexicon.mentions(first), (name: string) => lexicon.namesFor(name).at(-1)];
  const noun =
    lexicon.findAlike(first, label) ?? nouns.find((own) => sortOf(own.label) === sortOf(label)) ?? nouns.at(0);
  return sentence(noun ? first.replace(nounPhrase(first, noun), phrase) : phrase);
}

function labelledPictures({ data, describer: { lexicon }, limit }: Evaluation): Labelled[] {
  const coco = data.coco("stream").map((photo): Labelled => {
    const named = photo.captions.map((text) => lexicon.mentions(text).flatMap(({ label }) => lexicon.kindsOf(label)));
    const large = photo.boxes.filter(({ box }) => area(box) > 0.05).map(({ label }) => label);
    const subjects = large.filter((label) => named.filter((own) => own.includes(label)).length >= 3);
    const holds = [...photo.boxes.map(({ label }) => label), ...named.flat()];
    // Ginger cats stand for Miso, so every other cat is a negative.
    const own = (labels: string[]): string[] => labels.filter((label) => label !== "cat");
    const miso = COATS.ginger.includes(photo.id) ? ["cat"] : [];
    return { photo, subjects: [...own(subjects), ...miso], holds: [...own(holds), ...miso] };
  });
  const wild = data.read<WildPicture>("wild", "train.jsonl").flatMap((photo, index) => {
    if (!hasSubject(photo) && photo.set !== "dishes") return [];
    const name = photo.label!.toLowerCase();
    const kinds = [name, name.split(" ").at(-1)!]
      .flatMap((own) => lexicon.kindsOf(own))
      .filter((kind) => kind !== "cat");
    const isNear = photo.set === "dishes" || kinds.includes("animal");
    return isNear || index % OTHERS === 0
      ? { photo, subjects: kinds.filter((kind) => kind in OUTSIDE), holds: kinds }
      : [];
  });
  const isWanted = ({ subjects }: Labelled, index: number): boolean =>
    index < limit || subjects.some((label) => label in IN_COCO || label in OUTSIDE);
  return [...coco.filter(isWanted), ...wild.filter(isWanted)];
}

export async function evaluateWords(evaluation: Evaluation): Promise<void> {
  const { lexicon } = evaluation.describer;
  const pictures = labelledPictures(evaluation);
  const learning = new InMemoryLearning(evaluation.describer);
  const words = Object.entries({ ...IN_COCO, ...OUTSIDE }).map(([label, phrase]) => {
    const own = pictures.filter(({ subjects }) => subjects.includes(label)).map(({ photo }) => photo);
    return { label, phrase, word: phrase.split(" ").at(-1)!, examples: own.slice(0, EACH), unseen: own.slice(EACH) };
  });
  const suggested: number[] = [];
  for (const { label, phrase, word, examples } of words) {
    const saved = await evaluation.teach(learning, examples, (_, ours) => ({
      caption: withWord(ours, label, phrase, lexicon),
    }));
    await evaluation.log({ word, corrections: saved.map(({ original, caption }) => [original, caption]) });
    suggested.push(saved.filter((correction) => correction.word?.text === word).length);
  }

  const fresh = pictures.filter(({ photo }) => !words.some(({ examples }) => examples.includes(photo)));
  const captions = await each("Describing", fresh, async ({ photo, holds }) => {
    const analysis = await evaluation.analysis(photo);
    const isTouched = (await learning.driver.apply(analysis, ["words"])) !== analysis;
    const caption = isTouched ? await evaluation.taught(learning, photo, ["words"]) : "";
    await evaluation.log({ file: photo.file, holds, caption });
    return caption;
  });
  const rows = words.map(({ label, word, unseen }, index) => {
    const uses = (wanted: (picture: Labelled) => boolean): boolean[] =>
      fresh.flatMap((picture, at) => (wanted(picture) ? captions[at].toLowerCase().includes(word.toLowerCase()) : []));
    const elsewhere = uses(({ holds }) => !holds.includes(label));
    return {
      Word: `${word} (${label})`,
      [`Learned from, of ${EACH}`]: suggested[index],
      Unseen: unseen.length,
      "Used on them %": percent(uses(({ photo }) => unseen.includes(photo))),
      "Pictures without it": elsewhere.length,
      "Used on those": sum(elsewhere.map(Number)),
    };
  });
  printTable(`New words, used on ${mean(rows.map((row) => row["Used on them %"])).toFixed(1)}% on average`, rows);
}
