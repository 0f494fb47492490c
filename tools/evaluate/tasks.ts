/** The protocol of Putting Humans in the Image Captioning Loop: learn tasks in turn, and score all after each. */
import { groupBy, mean } from "es-toolkit";
import { kmeans } from "ml-kmeans";
import path from "node:path";
import { nounPhrase } from "../../src/english/noun-phrases.ts";
import { area } from "../../src/image/geometry.ts";
import type { Method } from "../../src/learning/learner.ts";
import { InMemoryLearning } from "../../src/node/in-memory-learning.ts";
import { each } from "../../src/node/progress.ts";
import { unit, weightedMean } from "../../src/onnx/tensor.ts";
import type { Feedback } from "../../src/shared/correction.ts";
import { captionOf, DEFAULT_STYLE } from "../../src/shared/description.ts";
import { annotate } from "../data/annotations.ts";
import type { CocoPhoto } from "../data/dataset.ts";
import { plotLines, printTable, type TableRow } from "../metrics/report.ts";
import type { Evaluation } from "./evaluation.ts";

const METHODS: Record<string, Method | undefined> = {
  "no learning": undefined,
  "no replay": { replay: false, augment: [] },
  replay: { replay: true, augment: [] },
  "replay, text": { replay: true, augment: ["text"] },
  "replay, picture": { replay: true, augment: ["picture"] },
  "replay, joint": { replay: true, augment: ["joint"] },
};

export async function evaluateTasks(evaluation: Evaluation): Promise<void> {
  const vizwiz = evaluation.data.read<CocoPhoto & { too_poor_to_describe: boolean }>("vizwiz");
  const usable = vizwiz.filter((photo) => photo.captions.length && !photo.too_poor_to_describe);
  await protocol(
    evaluation,
    "VizWiz",
    usable.map((photo) => ({ ...photo, boxes: [] })),
    3,
  );
  const rows = await protocol(evaluation, "COCO stream", evaluation.data.coco("stream"), 4);
  await plotLines(path.join(evaluation.folder, "learning.svg"), rows, "After task", "All tasks", "Method");
}

async function protocol(evaluation: Evaluation, name: string, photos: CocoPhoto[], count: number): Promise<TableRow[]> {
  const { lexicon, model } = evaluation.describer;
  const embeddings = photos.map(({ captions }) => {
    const nouns = lexicon.mentions(captions.join(" ")).map(({ label }) => label);
    return [...unit(weightedMean((nouns.length ? nouns : ["thing"]).map(model.tokenizer.embedWord)))];
  });
  const { clusters } = kmeans(embeddings, count, { seed: 1 });
  const tasks = Object.values(groupBy(photos, (photo) => clusters[photos.indexOf(photo)])).map((members) => {
    const used = members.slice(0, Math.ceil(evaluation.limit / count));
    return { taught: used.filter((_, index) => index % 5 < 2), tests: used.filter((_, index) => index % 5 >= 2) };
  });

  const rows: TableRow[] = [];
  for (const [method, settings] of Object.entries(METHODS)) {
    const learning = new InMemoryLearning(evaluation.describer, settings);
    await each(`${name}, ${method}`, tasks, async (task) => {
      if (settings)
        await learning.teach(task.taught, async (photo) => [
          await evaluation.analysis(photo),
          feedbackOn(photo, evaluation),
        ]);
      const scores: number[][] = [];
      for (const { tests } of tasks) {
        scores.push([]);
        for (const photo of tests)
          scores.at(-1)!.push(evaluation.cider(await captionBy(learning, photo, evaluation), photo.captions));
      }
      const perTask = Object.fromEntries(scores.map((own, index) => [`Task ${index + 1}`, mean(own)]));
      rows.push({
        Method: method,
        "After task": tasks.indexOf(task) + 1,
        ...perTask,
        "All tasks": mean(scores.flat()),
      });
    });
  }
  const sizes = tasks.map(({ taught, tests }) => `${taught.length}/${tests.length}`).join(", ");
  printTable(`${name}: CIDEr. Photos taught/tested in each task: ${sizes}`, rows);
  return rows;
}

/** The photo's first caption, with the largest boxed thing in it marked, as a careful user would. */
export function feedbackOn(photo: CocoPhoto, { describer: { lexicon } }: Evaluation): Feedback {
  const [{ text, mentions }] = annotate(photo, lexicon).captions;
  const marked = mentions.find(({ label, boxes }) => label !== "person" && boxes.length === 1 && area(boxes[0]) > 0.1);
  return {
    caption: text,
    box: marked?.boxes[0],
    label: marked && nounPhrase(text, marked).toLowerCase().split(" ").at(-1),
  };
}

export async function captionBy(learning: InMemoryLearning, photo: CocoPhoto, evaluation: Evaluation): Promise<string> {
  const taught = await learning.describe(await evaluation.analysis(photo), DEFAULT_STYLE);
  return taught ? captionOf(taught) : evaluation.untaught(photo);
}
