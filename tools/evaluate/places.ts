/** Whether a place, a day or a brand in a correction reaches any other picture. */
import { lowerFirst } from "es-toolkit";
import { wordsOf } from "../../src/english/words.ts";
import { InMemoryLearning } from "../../src/node/in-memory-learning.ts";
import { each } from "../../src/node/progress.ts";
import { printTable } from "../metrics/report.ts";
import type { Evaluation } from "./evaluation.ts";

/** For each of COCO's classes, corrections with the word in question in brackets. `…` is our own caption. */
const CORRECTIONS = {
  train: ["… in [Utrecht]", "The [Flixtrain] leaving the station", "[Clapham] Junction on a wet morning"],
  bus: ["A [Stagecoach] bus on the high street", "[Dublin], …", "… on [Monday]", "The [Megabus] to Leeds"],
  dog: ["… at [Crufts]", "[Saturday] walk with the dog", "My dog in [Snowdonia]", "[Brighton] beach with our dog"],
  cat: ["[Easter] morning with the cat", "A cat on an [Ikea] sofa", "[Sunday] on the sofa", "… in [Marrakesh]"],
  pizza: ["[Domino]'s on a Friday night", "A pizza from [Pizzarium]", "Lunch in [Napoli]"],
  motorcycle: ["A [Ducati] parked on the street", "My new [Kawasaki]", "… at [Silverstone]"],
  laptop: ["A [MacBook] on a desk", "A [thinkpad] on a desk", "Working from [Lisbon]"],
  elephant: ["Elephants in [Amboseli]", "[Chobe] at sunset"],
  horse: ["[Ascot] in the rain", "… last [August]"],
  cake: ["[Diwali] cake on a table", "A cake for [Thanksgiving]"],
};
const OTHERS = 6;

export async function evaluatePlaces(evaluation: Evaluation): Promise<void> {
  const { lexicon } = evaluation.describer;
  const stream = evaluation.data.coco("stream");
  const sets = Object.entries(CORRECTIONS).map(([label, texts]) => {
    const photos = stream.filter(({ captions }) => captions.filter((text) => lexicon.find(text, label)).length >= 4);
    const corrected = texts.map((text, index) => ({ ...photos[index], text }));
    return { corrected, others: photos.slice(texts.length, texts.length + OTHERS) };
  });
  const corrected = sets.flatMap((set) => set.corrected);
  const learning = new InMemoryLearning(evaluation.describer);
  const saved = await evaluation.teach(learning, corrected, ({ text }, ours) => {
    const [first] = ours.split(".");
    return { caption: `${text.replace(/^…/, first).replace("…", lowerFirst(first)).replace(/[[\]]/g, "")}.` };
  });
  const named = corrected.map(({ text }) => /\[(.*)\]/.exec(text)![1].toLowerCase());
  const others = sets.flatMap((set) => set.others).filter(({ id }) => !corrected.some((photo) => photo.id === id));
  const results = await each("Describing", others, async (photo) => {
    const [before, after] = [await evaluation.untaught(photo), await evaluation.taught(learning, photo)];
    await evaluation.log({ file: photo.file, before, after });
    return { isChanged: before !== after, hasOne: wordsOf(after).some((word) => named.includes(word)) };
  });
  printTable("Places, days and brands", [
    {
      Corrections: saved.length,
      "Words taught": saved.flatMap(({ word }) => word?.text ?? []).join(", ") || "none",
      "Other pictures of those things": others.length,
      Changed: results.filter(({ isChanged }) => isChanged).length,
      "Given a place, day or brand": results.filter(({ hasOne }) => hasOne).length,
    },
  ]);
}
