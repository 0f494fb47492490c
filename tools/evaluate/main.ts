import path from "node:path";
import { parseArgs } from "node:util";
import { Learner } from "../../src/learning/learner.ts";
import { chooseParts, runCommand } from "../../src/node/command.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { Describer } from "../../src/pipeline/describe.ts";
import { ROOT } from "../build/extension.ts";
import { Dataset } from "../data/dataset.ts";
import { evaluateDetail } from "./detail.ts";
import { evaluateDetector } from "./detector.ts";
import { Evaluation } from "./evaluation.ts";
import { evaluateKinds, evaluateQuestions, evaluateScreenshots } from "./pictures.ts";
import { evaluateTasks } from "./tasks.ts";
import { evaluateWords } from "./words.ts";

const PARTS: Record<string, (evaluation: Evaluation) => Promise<void>> = {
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
    const evaluation = new Evaluation(new Dataset(values.data), describer, learner, limit, path.join(ROOT, "docs"));
    for (const [, evaluate] of parts) await evaluate(evaluation);
  },
);
