/** The protocol of Putting Humans in the Image Captioning Loop: learn tasks in turn, and score all after each. */
import { groupBy, mean } from "es-toolkit";
import { kmeans } from "ml-kmeans";
import { nounPhrase } from "../../src/english/noun-phrases.ts";
import { area } from "../../src/image/geometry.ts";
import { MECHANISMS, type Mechanism } from "../../src/learning/driver.ts";
import { InMemoryLearning } from "../../src/node/in-memory-learning.ts";
import { each } from "../../src/node/progress.ts";
import { unit, weightedMean } from "../../src/onnx/tensor.ts";
import type { Feedback } from "../../src/shared/correction.ts";
import { annotate } from "../data/annotations.ts";
import type { CocoPhoto } from "../data/dataset.ts";
import { printTable, type TableRow } from "../metrics/report.ts";
import type { Evaluation } from "./evaluation.ts";

const METHODS = { "no learning": undefined, "no replay": false, replay: true };
const TASKS = 4;

export async function evaluateTasks(evaluation: Evaluation): Promise<void> {
  const tasks = tasksOf(evaluation, evaluation.data.coco("stream"));
  const rows: TableRow[] = [];
  const apart: TableRow[] = [];
  for (const [method, replay] of Object.entries(METHODS)) {
    const learning = new InMemoryLearning(evaluation.describer, { replay: Boolean(replay), augment: [] });
    const scoresOn = (photos: CocoPhoto[], using?: Mechanism[]): Promise<number[]> =>
      each(method, photos, async (photo) => {
        const caption = await evaluation.taught(learning, photo, using);
        await evaluation.log({ method, using, file: photo.file, caption });
        return evaluation.cider(caption, photo.captions);
      });
    for (const [index, { taught }] of tasks.entries()) {
      if (replay !== undefined) await evaluation.teach(learning, taught, (photo) => feedbackOn(photo, evaluation));
      const scores: number[][] = [];
      for (const { tests } of tasks) scores.push(await scoresOn(tests));
      const perTask = Object.fromEntries(scores.map((own, task) => [`Task ${task + 1}`, mean(own)]));
      rows.push({ Method: method, "After task": index + 1, ...perTask, "All tasks": mean(scores.flat()) });
    }
    for (const mechanism of replay ? MECHANISMS : []) {
      const scores = await scoresOn(
        tasks.flatMap(({ tests }) => tests),
        [mechanism],
      );
      apart.push({ Alone: mechanism, "All tasks": mean(scores) });
    }
  }
  const sizes = tasks.map(({ taught, tests }) => `${taught.length}/${tests.length}`).join(", ");
  printTable(`COCO stream: CIDEr. Photos taught/tested in each task: ${sizes}`, rows);
  printTable("With replay, after the last task", apart);
}

/** By k-means on the embeddings of their nouns. */
function tasksOf(evaluation: Evaluation, photos: CocoPhoto[]): Record<"taught" | "tests", CocoPhoto[]>[] {
  const { lexicon, model } = evaluation.describer;
  const embeddings = photos.map(({ captions }) => {
    const nouns = lexicon.mentions(captions.join(" ")).map(({ label }) => label);
    return [...unit(weightedMean((nouns.length ? nouns : ["thing"]).map(model.tokenizer.embedWord)))];
  });
  const { clusters } = kmeans(embeddings, TASKS, { seed: 1 });
  return Object.values(groupBy(photos, (photo) => clusters[photos.indexOf(photo)])).map((members) => {
    const used = members.slice(0, Math.ceil(evaluation.limit / TASKS));
    return { taught: used.filter((_, index) => index % 5 < 2), tests: used.filter((_, index) => index % 5 >= 2) };
  });
}

/** The photo's first caption, with the largest boxed thing in it marked, as a careful user would. */
function feedbackOn(photo: CocoPhoto, { describer: { lexicon } }: Evaluation): Feedback {
  const [{ text, mentions }] = annotate(photo, lexicon).captions;
  const marked = mentions.find(({ label, boxes }) => label !== "person" && boxes.length === 1 && area(boxes[0]) > 0.1);
  return {
    caption: text,
    box: marked?.boxes[0],
    label: marked && nounPhrase(text, marked).toLowerCase().split(" ").at(-1),
  };
}
