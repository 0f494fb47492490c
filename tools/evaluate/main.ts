import { once } from "es-toolkit";
import { appendFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { parseArgs } from "node:util";
import { chooseParts, runCommand } from "../../src/node/command.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { Describer } from "../../src/pipeline/describe.ts";
import { ROOT } from "../build/extension.ts";
import { Dataset } from "../data/dataset.ts";
import { browserReader } from "./browser-reader.ts";
import { evaluateCoco } from "./coco.ts";
import { evaluateDefects } from "./defects.ts";
import { evaluateDetail } from "./detail.ts";
import { evaluateDetector } from "./detector.ts";
import { Evaluation } from "./evaluation.ts";
import { evaluateHabits, evaluateVariants } from "./habits.ts";
import { Listening } from "./listening.ts";
import { evaluateMore, evaluatePostQuestions } from "./more.ts";
import { evaluatePets } from "./pets.ts";
import { evaluatePlaces } from "./places.ts";
import { evaluateKinds, evaluateQuestions } from "./pictures.ts";
import { nodeReader } from "./reader.ts";
import { evaluateTasks } from "./tasks.ts";
import { evaluateComics, evaluateHeadlines, evaluateText } from "./text.ts";
import { evaluateCharts, evaluateCovers, evaluatePosts, evaluateSubjects, evaluateWheelchairs } from "./wild.ts";
import { evaluateWords } from "./words.ts";

/** These need only what a reader hears. */
const END_TO_END: Record<string, (listening: Listening) => Promise<void>> = {
  subjects: evaluateSubjects,
  posts: evaluatePosts,
  more: evaluateMore,
  answers: evaluatePostQuestions,
  wheelchairs: evaluateWheelchairs,
  covers: evaluateCovers,
  charts: evaluateCharts,
  comics: evaluateComics,
  headlines: evaluateHeadlines,
  text: evaluateText,
  coco: evaluateCoco,
};

const BY_STAGE: Record<string, (evaluation: Evaluation) => Promise<void>> = {
  detail: evaluateDetail,
  detector: evaluateDetector,
  words: evaluateWords,
  pets: evaluatePets,
  places: evaluatePlaces,
  habits: evaluateHabits,
  tasks: evaluateTasks,
  variants: evaluateVariants,
  kinds: evaluateKinds,
  defects: evaluateDefects,
  questions: evaluateQuestions,
};

const PARTS = Object.keys({ ...END_TO_END, ...BY_STAGE }).join("|");

await runCommand(
  `npm run evaluate -- --data FOLDER [--browser] [--limit N] [--log FILE.jsonl] [${PARTS}]...`,
  async (usage) => {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        data: { type: "string" },
        browser: { type: "boolean" },
        limit: { type: "string", default: "Infinity" },
        log: { type: "string" },
      },
    });
    const parts = chooseParts<unknown>(values.browser ? END_TO_END : { ...END_TO_END, ...BY_STAGE }, positionals);
    const limit = Math.floor(Number(values.limit));
    if (!values.data || !(limit >= 1)) throw usage;
    if (values.log) await writeFile(values.log, "");
    const data = new Dataset(values.data);
    const describer = once(() => Describer.load(nodeRuntime, modelFiles));
    const log = async (record: object): Promise<void> =>
      void (values.log && (await appendFile(values.log, `${JSON.stringify(record)}\n`)));
    const evaluation = once(async () => new Evaluation(data, await describer(), limit, path.join(ROOT, "docs"), log));
    const reader = values.browser ? await browserReader() : nodeReader(await describer());
    const listening = new Listening(data, reader, limit, values.log);
    try {
      for (const [name] of parts) await (END_TO_END[name]?.(listening) ?? BY_STAGE[name](await evaluation()));
    } finally {
      await reader.close();
    }
  },
);
