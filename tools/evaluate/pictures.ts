/** Pictures that are not plain photos, and questions. The sets without a split are reported on their odd lines. */
import { groupBy, meanBy, range, sumBy } from "es-toolkit";
import { wordsOf } from "../../src/english/words.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { Random } from "../../src/shared/random.ts";
import { tally } from "../data/tally.ts";
import { labelOfClass } from "../data/word-lists.ts";
import { percent, printTable } from "../metrics/report.ts";
import { render } from "../rendered/index.ts";
import { DEFAULT_STYLE, each, type Evaluation } from "./evaluation.ts";

const RENDERED_POSTS = 12;
/** Seeds that training does not use. */
const FRESH_SEEDS = 1e6;

/** Lines count from 1. */
const oddLines = <Row>(rows: Row[]): Row[] => rows.filter((_, index) => index % 2 === 0);

function wordF1(text: string, truth: string): number {
  const [said, wanted] = [wordsOf(text), wordsOf(truth)];
  const counts = tally(wanted);
  return (
    (2 * sumBy([...tally(said)], ([word, count]) => Math.min(count, counts.get(word) ?? 0))) /
    (said.length + wanted.length || 1)
  );
}

export async function evaluateScreenshots({ data, describer }: Evaluation): Promise<void> {
  const scores = await each("Reading", range(RENDERED_POSTS), async (index) => {
    const { picture, text } = await render("post", FRESH_SEEDS + index, data.coco("dev"));
    return wordF1(await (await describer.look(picture)).text(), text);
  });
  printTable("Rendered posts, light and dark", [{ Pictures: scores.length, "Word F1": meanBy(scores, Number) }]);
}

export async function evaluateKinds({ data, describer }: Evaluation): Promise<void> {
  type Row = { file: string; kind?: string; too_poor_to_describe?: boolean };
  const judged = await each(
    "Judging",
    [...oddLines(data.read<Row>("misc")), ...oddLines(data.read<Row>("vizwiz"))],
    async (row) => {
      const analysis = await describer.look(await readPicture(row.file));
      const { caption } = await describer.describe({ ...analysis, text: async () => "" }, DEFAULT_STYLE);
      const truth = row.kind ?? (row.too_poor_to_describe ? "VizWiz, too poor" : "VizWiz, usable");
      return {
        truth,
        verdict: analysis.appearance.flaw ?? (caption.startsWith("Unsure") ? "unsure" : analysis.appearance.kind),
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
        asked.push({ kind, answer: await describer.ask(analysis, `Is there a ${label} in the picture?`, DEFAULT_STYLE) });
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
