import { parseArgs } from "node:util";
import { Learner } from "../learning/learner.ts";
import { Pupil } from "../learning/pupil.ts";
import { runCommand } from "../node/command.ts";
import { modelFiles } from "../node/model-files.ts";
import { readPicture } from "../node/picture-file.ts";
import { Progress } from "../node/progress.ts";
import { nodeRuntime } from "../node/runtime.ts";
import { Describer } from "../pipeline/describe.ts";
import { DEFAULT_DETAIL, MAX_DETAIL } from "../shared/limits.ts";
import { readTeaching, type Teaching } from "./teaching-file.ts";

await runCommand("altogether [--detail 1-7] [--json] [--guess-gender] [--teach FILE.jsonl] FILE...", async (usage) => {
  const { values, positionals: files } = parseArgs({
    allowPositionals: true,
    options: {
      detail: { type: "string", default: String(DEFAULT_DETAIL) },
      json: { type: "boolean" },
      "guess-gender": { type: "boolean", default: false },
      teach: { type: "string" },
    },
  });
  const style = { detail: Number(values.detail), guessGender: values["guess-gender"] };
  if (!files.length) throw usage;
  if (!Number.isInteger(style.detail) || style.detail < 1 || style.detail > MAX_DETAIL) {
    throw new Error(`--detail takes a whole number from 1 to ${MAX_DETAIL}, not "${values.detail}"`);
  }
  const teaching = values.teach ? await readTeaching(values.teach) : [];
  const describer = await Describer.load(nodeRuntime, modelFiles);
  const pupil = teaching.length ? await teach(describer, teaching) : undefined;

  for (const file of files) {
    const start = performance.now();
    try {
      const analysis = await describer.look(await readPicture(file));
      const description = (await pupil?.describe(analysis, style)) ?? (await describer.describe(analysis, style));
      const { caption, imageText, regions } = description;
      const ms = Math.round(performance.now() - start);
      const plain = `${file}: ${caption}${imageText && ` Text: ${JSON.stringify(imageText)}`}`;
      console.log(values.json ? JSON.stringify({ file, caption, imageText, regions, ms }) : plain);
    } catch (cause) {
      const error = (cause as Error).message.split("\n")[0];
      if (values.json) console.log(JSON.stringify({ file, error }));
      console.error(`${file}: could not be described: ${error}`);
      process.exitCode = 1;
    }
  }
});

async function teach(describer: Describer, teaching: Teaching[]): Promise<Pupil> {
  const pupil = new Pupil(describer, await Learner.load(nodeRuntime, modelFiles, describer));
  const progress = new Progress("Learning corrections", teaching.length);
  for (const { file, ...feedback } of teaching) {
    const picture = await readPicture(file).catch((cause: Error) => {
      throw new Error(`${file}: could not be learned from: ${cause.message}`, { cause });
    });
    await pupil.teach(await describer.look(picture), feedback);
    progress.advance();
  }
  return pupil;
}
