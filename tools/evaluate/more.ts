/** The long description, and questions, on real posts. */
import { groupBy, mean } from "es-toolkit";
import { readFileSync } from "node:fs";
import path from "node:path";
import { captionOf } from "../../src/shared/description.ts";
import { percent, percentages, printTable } from "../metrics/report.ts";
import { ANSWERING, answerVerdict } from "../metrics/verdicts.ts";
import { plainWords } from "../metrics/words.ts";
import type { Listening } from "./listening.ts";

const ENOUGH_WORDS = 15;

export async function evaluateMore(listening: Listening): Promise<void> {
  const rows = listening.data.read<{ file: string }>("wild", "posts.jsonl");
  const results = await listening.hear(
    "More",
    rows.map((row) => ({ ...row, wantsMore: true })),
  );
  const own = results.map(({ more = [] }) => more.filter(({ source }) => source === "model"));
  const words = own.map((passages) => plainWords(captionOf({ passages }).replace(/“.*?”/gs, "")).length);
  printTable("Long descriptions", [
    {
      Pictures: results.length,
      [`${ENOUGH_WORDS} words or more %`]: percent(words.map((count) => count >= ENOUGH_WORDS)),
      Words: mean(words),
    },
  ]);
}

/**
 * post-questions.tsv has a picture's name, a kind of question, the question, and its right answers. It is
 * model-labelled, by looking at each picture. A question with a false premise has no answer.
 */
export async function evaluatePostQuestions(listening: Listening): Promise<void> {
  const lines = readFileSync(new URL("../data/post-questions.tsv", import.meta.url), "utf8")
    .trim()
    .split("\n");
  const questions = lines.map((line) => line.split("\t")).map(([name, kind, q, a = ""]) => ({ name, kind, q, a }));
  const rows = listening.data
    .read<{ file: string }>("wild", "posts.jsonl")
    .map(({ file }) => ({ file, qa: questions.filter(({ name }) => name === path.parse(file).name) }))
    .filter(({ qa }) => qa.length);
  const judged = (await listening.hear("Asking", rows)).flatMap(({ qa, answers }) =>
    qa.map(({ kind, a }, index) => ({ kind, verdict: postVerdict(answers[index], a) })),
  );
  const table = Object.entries({ ...groupBy(judged, ({ kind }) => kind), all: judged }).map(([kind, own]) => ({
    Kind: kind,
    Questions: own.length,
    ...percentages(
      own.map(({ verdict }) => verdict),
      ANSWERING,
    ),
  }));
  printTable("Questions about posts", table);
}

/** To a false premise, the right answer is to decline or deny it. */
function postVerdict(answer: string, truths: string): (typeof ANSWERING)[number] {
  if (!truths) return /^(?:Unsure|No|None|Nothing|There (?:is|are) no)\b/.test(answer) ? "right" : "wrong";
  const verdicts = truths.split("; ").map((truth) => answerVerdict(answer, truth));
  return verdicts.includes("right") ? "right" : verdicts[0];
}
