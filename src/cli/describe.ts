import { parseArgs } from "node:util";
import { fixedPhrase } from "../english/phrases.ts";
import { runCommand } from "../node/command.ts";
import { InMemoryLearning } from "../node/in-memory-learning.ts";
import { modelFiles } from "../node/model-files.ts";
import { loadOnnxRuntime } from "../node/onnxruntime.ts";
import { readPicture } from "../node/picture-file.ts";
import { nodeRuntime } from "../node/runtime.ts";
import { answersTo, longDescription } from "../pipeline/conversation.ts";
import { Describer } from "../pipeline/describe.ts";
import { promiseOf } from "../shared/correction.ts";
import { captionOf, imageTextOf } from "../shared/description.ts";
import { DEFAULT_DETAIL, MAX_DETAIL, MAX_QUESTION_LENGTH } from "../shared/limits.ts";
import { languagesOf } from "./languages.ts";
import { readTeaching } from "./teaching-file.ts";

await runCommand(
  "altogether [--detail 1-7] [--json] [--guess-gender] [--more] [--ask QUESTION]... [--language CODE]... [--teach FILE.jsonl] FILE...",
  async (usage) => {
    const { values, positionals: files } = parseArgs({
      allowPositionals: true,
      options: {
        detail: { type: "string", default: String(DEFAULT_DETAIL) },
        json: { type: "boolean" },
        "guess-gender": { type: "boolean", default: false },
        more: { type: "boolean" },
        ask: { type: "string", multiple: true, default: [] },
        language: { type: "string", multiple: true, default: [] },
        teach: { type: "string" },
      },
    });
    const style = {
      detail: Number(values.detail),
      guessGender: values["guess-gender"],
      languages: languagesOf(values.language),
    };
    if (!files.length) throw usage;
    if (!Number.isInteger(style.detail) || style.detail < 1 || style.detail > MAX_DETAIL) {
      throw new Error(`--detail takes a whole number from 1 to ${MAX_DETAIL}, not "${values.detail}"`);
    }
    if (values.ask.some((question) => !question.trim() || question.length > MAX_QUESTION_LENGTH)) {
      throw new Error(`--ask takes a question of 1 to ${MAX_QUESTION_LENGTH} characters`);
    }
    const teaching = values.teach ? await readTeaching(values.teach) : [];
    // A computer that cannot run the models is told so before it downloads them.
    loadOnnxRuntime();
    const describer = await Describer.load(nodeRuntime, modelFiles);
    const learning = new InMemoryLearning(describer);
    const corrections = await learning.teach(teaching, async ({ file, ...feedback }) => {
      const picture = await readPicture(file).catch((cause: Error) => {
        throw new Error(`${file}: could not be learned from: ${cause.message}`, { cause });
      });
      return { analysis: await describer.analyse(picture), feedback };
    });

    corrections.forEach(({ word }, index) =>
      console.error(`${teaching[index].file}: ${fixedPhrase(...promiseOf(word))}`),
    );

    for (const file of files) {
      const start = performance.now();
      try {
        const analysis = await describer.analyse(await readPicture(file));
        const description =
          (await learning.driver.describe(analysis, style)) ?? (await describer.describe(analysis, style));
        const taught = await learning.driver.apply(analysis);
        const more = values.more ? await longDescription(describer, taught, description, style) : undefined;
        const answers = values.ask.length
          ? (await answersTo(describer, taught, values.ask, style)).map(captionOf)
          : undefined;
        const ms = Math.round(performance.now() - start);
        const [caption, imageText] = [captionOf(description), imageTextOf(description)];
        const { regions, ...structure } = description;
        const lines = [
          `${file}: ${caption}${imageText && ` ${fixedPhrase("shortTextMarker")} ${JSON.stringify(imageText)}`}`,
          ...(more ? more.split("\n") : []),
          ...(answers ?? []).flatMap((answer, index) => `${values.ask[index]} ${answer}`.split("\n")),
        ];
        console.log(
          values.json
            ? JSON.stringify({ file, caption, imageText, more, answers, regions, ms, ...structure })
            : lines.join("\n  "),
        );
      } catch (cause) {
        const error = (cause as Error).message.split("\n")[0];
        if (values.json) console.log(JSON.stringify({ file, error }));
        console.error(`${file}: could not be described: ${error}`);
        process.exitCode = 1;
      }
    }
  },
);
