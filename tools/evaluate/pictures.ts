/** Pictures that are not plain photos, and questions. The sets without a split are reported on their odd lines. */
import { groupBy } from "es-toolkit";
import { readPicture } from "../../src/node/picture-file.ts";
import { each } from "../../src/node/progress.ts";
import { NO_TEXT } from "../../src/pipeline/text/reading.ts";
import { captionOf, DEFAULT_STYLE } from "../../src/shared/description.ts";
import { Random } from "../../src/shared/random.ts";
import { oddLines } from "../data/dataset.ts";
import { tally } from "../data/tally.ts";
import { labelOfClass } from "../data/word-lists.ts";
import { percent, printTable } from "../metrics/report.ts";
import type { Evaluation } from "./evaluation.ts";

export async function evaluateKinds({ data, describer }: Evaluation): Promise<void> {
  type Row = { file: string; kind?: string; too_poor_to_describe?: boolean };
  const judged = await each(
    "Judging",
    [...oddLines(data.read<Row>("misc")), ...oddLines(data.read<Row>("vizwiz"))],
    async (row) => {
      const analysis = await describer.analyse(await readPicture(row.file));
      const { unsure } = await describer.describe({ ...analysis, text: async () => NO_TEXT }, DEFAULT_STYLE);
      const truth = row.kind ?? (row.too_poor_to_describe ? "VizWiz, too poor" : "VizWiz, usable");
      return {
        truth,
        verdict: analysis.appearance.flaw ?? (unsure ? "unsure" : analysis.appearance.kind),
      };
    },
  );
  const rows = Object.entries(groupBy(judged, ({ truth }) => truth)).map(([truth, own]) => ({
    Labelled: truth,
    Called: [...tally(own.map(({ verdict }) => verdict))].map(([verdict, count]) => `${verdict} ${count}`).join(", "),
  }));
  printTable("Kinds of picture", rows);
}

export async function evaluateQuestions(evaluation: Evaluation): Promise<void> {
  const { describer } = evaluation;
  const photos = evaluation.data.coco("dev").slice(0, Math.min(40, evaluation.limit));
  const random = new Random(1);
  const answers = await each("Asking", photos, async (photo) => {
    const analysis = await evaluation.analysis(photo);
    const there = photo.boxes.map(({ label }) => labelOfClass(label));
    const named = (label: string): boolean => Boolean(describer.lexicon.find(photo.captions.join(" "), label));
    const missing = random.shuffled(
      describer.lexicon.data.exhaustive.filter((label) => !there.includes(label) && !named(label)),
    );
    const asked: { kind: string; answer: string }[] = [];
    for (const [kind, labels] of Object.entries({
      absent: missing.slice(0, 3),
      present: there.filter(named).slice(0, 1),
    })) {
      for (const label of labels)
        asked.push({
          kind,
          answer: captionOf(await describer.ask(analysis, `Is there a ${label} in the picture?`, DEFAULT_STYLE)),
        });
    }
    return asked;
  });
  const rows = Object.entries(groupBy(answers.flat(), ({ kind }) => kind)).map(([kind, own]) => ({
    Object: kind,
    Questions: own.length,
    ...Object.fromEntries(
      ["Yes", "No", "Unsure"].map((word) => [`${word} %`, percent(own.map(({ answer }) => answer.startsWith(word)))]),
    ),
  }));
  printTable("Is there a …?", rows);
}
