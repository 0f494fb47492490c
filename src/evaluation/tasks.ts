/** The protocol of Putting Humans in the Image Captioning Loop: learn tasks in turn, and score all after each. */
import { groupBy, mean } from "es-toolkit";
import { kmeans } from "ml-kmeans";
import path from "node:path";
import type { Method } from "../learning/learner.ts";
import { Pupil } from "../learning/pupil.ts";
import { unit, weightedMean } from "../networks/tensor.ts";
import { area } from "../pipeline/geometry.ts";
import { nounPhrase } from "../pipeline/lexicon.ts";
import { annotate } from "../training/annotations.ts";
import type { CocoPhoto } from "../training/data.ts";
import type { Feedback } from "../learning/correction.ts";
import { plotLines, printTable, type TableRow } from "./report.ts";
import { DEFAULT_STYLE, each, type Study } from "./study.ts";

const METHODS: Record<string, Method | undefined> = {
  "no learning": undefined,
  "no replay": { replay: false, augment: [] },
  replay: { replay: true, augment: [] },
  "replay, text": { replay: true, augment: ["text"] },
  "replay, picture": { replay: true, augment: ["picture"] },
  "replay, joint": { replay: true, augment: ["joint"] },
};

export async function evaluateTasks(study: Study): Promise<void> {
  const vizwiz = study.data.read<CocoPhoto & { too_poor_to_describe: boolean }>("vizwiz");
  const usable = vizwiz.filter((photo) => photo.captions.length && !photo.too_poor_to_describe);
  await protocol(
    study,
    "VizWiz",
    usable.map((photo) => ({ ...photo, boxes: [] })),
    3,
  );
  const rows = await protocol(study, "COCO stream", study.data.coco("stream"), 4);
  await plotLines(path.join(study.folder, "learning.svg"), rows, "After task", "All tasks", "Method");
}

async function protocol(study: Study, name: string, photos: CocoPhoto[], count: number): Promise<TableRow[]> {
  const { lexicon, language } = study.describer;
  const embeddings = photos.map(({ captions }) => {
    const nouns = lexicon.mentions(captions.join(" ")).map(({ label }) => label);
    return [...unit(weightedMean((nouns.length ? nouns : ["thing"]).map(language.tokens.meaning)))];
  });
  const { clusters } = kmeans(embeddings, count, { seed: 1 });
  const tasks = Object.values(groupBy(photos, (photo) => clusters[photos.indexOf(photo)])).map((members) => {
    const used = members.slice(0, Math.ceil(study.limit / count));
    return { lessons: used.filter((_, index) => index % 5 < 2), tests: used.filter((_, index) => index % 5 >= 2) };
  });

  const rows: TableRow[] = [];
  for (const [method, settings] of Object.entries(METHODS)) {
    const pupil = new Pupil(study.describer, study.learner, settings);
    await each(`${name}, ${method}`, tasks, async (task) => {
      for (const photo of settings ? task.lessons : [])
        await pupil.teach(await study.sight(photo), feedbackOn(photo, study));
      const scores: number[][] = [];
      for (const { tests } of tasks) {
        scores.push([]);
        for (const photo of tests)
          scores.at(-1)!.push(study.score(await captionBy(pupil, photo, study), photo.captions));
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
  const sizes = tasks.map(({ lessons, tests }) => `${lessons.length}/${tests.length}`).join(", ");
  printTable(`${name}: CIDEr. Photos taught/tested in each task: ${sizes}`, rows);
  return rows;
}

/** The photo's first caption, with the largest boxed thing in it marked, as a careful user would. */
export function feedbackOn(photo: CocoPhoto, { describer: { lexicon } }: Study): Feedback {
  const [{ text, mentions }] = annotate(photo, lexicon).captions;
  const marked = mentions.find(({ label, boxes }) => label !== "person" && boxes.length === 1 && area(boxes[0]) > 0.1);
  return {
    caption: text,
    box: marked?.boxes[0],
    label: marked && nounPhrase(text, marked).toLowerCase().split(" ").at(-1),
  };
}

export async function captionBy(pupil: Pupil, photo: CocoPhoto, study: Study): Promise<string> {
  return (await pupil.describe(await study.sight(photo), DEFAULT_STYLE))?.caption ?? study.untaught(photo);
}
