import path from "node:path";
import { parseArgs } from "node:util";
import { chooseParts, runCommand } from "../../src/node/command.ts";
import { CACHE } from "../../src/node/model-files.ts";
import { Dataset } from "../data/dataset.ts";
import { trainAppearance } from "./appearance.ts";
import { calibrate } from "./calibration.ts";
import { trainCaptions } from "./caption.ts";
import { encodePhotos } from "./encodings.ts";
import { embedLabels } from "./labels.ts";
import { buildLexicon } from "./lexicon.ts";
import { buildLikeness } from "./likeness.ts";
import { trainPlanner } from "./planner.ts";
import { trainRegions } from "./regions.ts";
import { trainStudent } from "./student.ts";
import { captionWithTeacher } from "./teacher-captions.ts";
import { TrainingRun } from "./training-run.ts";
import { buildVocabulary } from "./vocabulary.ts";

/** Each stage builds on those before it. */
const STAGES: Record<string, (run: TrainingRun) => Promise<void>> = {
  lexicon: buildLexicon,
  vocabulary: buildVocabulary,
  labels: embedLabels,
  likeness: buildLikeness,
  student: trainStudent,
  "teacher-captions": captionWithTeacher,
  encodings: encodePhotos,
  regions: trainRegions,
  calibration: calibrate,
  planner: trainPlanner,
  appearance: trainAppearance,
  caption: trainCaptions,
};

await runCommand(`npm run train -- --data FOLDER [--seed N] [${Object.keys(STAGES).join("|")}]...`, async (usage) => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { data: { type: "string" }, seed: { type: "string", default: "1" } },
  });
  if (!values.data) throw usage;
  const run = new TrainingRun(new Dataset(values.data), path.join(CACHE, "training"), Number(values.seed));
  const stages = chooseParts(STAGES, positionals);
  await run.resume(stages.map(([name, stage]) => [name, () => stage(run)]));
});
