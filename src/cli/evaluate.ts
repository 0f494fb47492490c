import path from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../build/extension.ts";
import { evaluateDetail } from "../evaluation/detail.ts";
import { evaluateDetector } from "../evaluation/detector.ts";
import { evaluateKinds, evaluateQuestions, evaluateScreenshots } from "../evaluation/pictures.ts";
import { Study } from "../evaluation/study.ts";
import { evaluateTasks } from "../evaluation/tasks.ts";
import { evaluateWords } from "../evaluation/words.ts";
import { Learner } from "../learning/learner.ts";
import { Describer } from "../pipeline/describer.ts";
import { Data } from "../training/data.ts";
import { chooseParts, runCommand } from "./command.ts";
import { modelFiles } from "./model-files.ts";
import { nodeRuntime } from "./node-runtime.ts";

const PARTS: Record<string, (study: Study) => Promise<void>> = {
  detail: evaluateDetail,
  detector: evaluateDetector,
  words: evaluateWords,
  tasks: evaluateTasks,
  screenshots: evaluateScreenshots,
  kinds: evaluateKinds,
  questions: evaluateQuestions,
};

await runCommand(
  `npm run evaluate -- --data FOLDER [--limit N] [${Object.keys(PARTS).join("|")}]...`,
  async (usage) => {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { data: { type: "string" }, limit: { type: "string", default: "Infinity" } },
    });
    const [parts, limit] = [chooseParts(PARTS, positionals), Number(values.limit)];
    if (!values.data || !(limit >= 1)) throw usage;
    const describer = await Describer.load(nodeRuntime, modelFiles);
    const learner = await Learner.load(nodeRuntime, modelFiles, describer);
    const study = new Study(new Data(values.data), describer, learner, limit, path.join(ROOT, "docs"));
    for (const [, evaluate] of parts) await evaluate(study);
  },
);
