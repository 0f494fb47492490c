import path from "node:path";
import { parseArgs } from "node:util";
import { buildAnchors } from "../training/anchors.ts";
import { trainAppearance } from "../training/appearance.ts";
import { trainCaptions } from "../training/captions.ts";
import { critiqueCaptions } from "../training/critique.ts";
import { Data } from "../training/data.ts";
import { distil } from "../training/distil.ts";
import { encodePhotos } from "../training/glances.ts";
import { buildLexicon } from "../training/nouns.ts";
import { trainPlanner } from "../training/planner.ts";
import { trainRegions } from "../training/regions.ts";
import { buildVocabulary } from "../training/vocabulary.ts";
import { Workbench } from "../training/workbench.ts";
import { chooseParts, runCommand } from "./command.ts";
import { CACHE } from "./model-files.ts";

/** Each stage builds on those before it. */
const STAGES: Record<string, (bench: Workbench) => Promise<void>> = {
  lexicon: buildLexicon,
  vocabulary: buildVocabulary,
  student: distil,
  encodings: encodePhotos,
  regions: trainRegions,
  planner: trainPlanner,
  appearance: trainAppearance,
  caption: trainCaptions,
  critique: critiqueCaptions,
  anchors: buildAnchors,
};

await runCommand(`npm run train -- --data FOLDER [--seed N] [${Object.keys(STAGES).join("|")}]...`, async (usage) => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { data: { type: "string" }, seed: { type: "string", default: "1" } },
  });
  if (!values.data) throw usage;
  const bench = new Workbench(new Data(values.data), path.join(CACHE, "training"), Number(values.seed));
  const stages = chooseParts(STAGES, positionals);
  await bench.resume(stages.map(([name, stage]) => [name, () => stage(bench)]));
});
