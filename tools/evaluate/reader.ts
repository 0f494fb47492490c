/** Where the descriptions under test come from. */
import { readPicture } from "../../src/node/picture-file.ts";
import type { Analysis } from "../../src/pipeline/analysis.ts";
import type { Describer } from "../../src/pipeline/describe.ts";
import {
  captionOf,
  DEFAULT_STYLE,
  imageTextOf,
  type Description,
  type RegionId,
} from "../../src/shared/description.ts";

export interface Heard {
  caption: string;
  imageText: string;
  regionIds: RegionId[];
  answers: string[];
}

export interface Reader {
  hear(file: string, detail: number, questions: string[]): Promise<Heard>;
  close(): Promise<void>;
}

export const heardOf = (description: Description, answers: Description[]): Heard => ({
  caption: captionOf(description),
  imageText: imageTextOf(description),
  regionIds: description.regions.map(({ id }) => id),
  answers: answers.map(captionOf),
});

/** The command line's pipeline. A picture is analysed once for all its levels. */
export function nodeReader(describer: Describer): Reader {
  let last: { file: string; analysis: Analysis } | undefined;
  return {
    async hear(file, detail, questions) {
      if (last?.file !== file) last = { file, analysis: await describer.analyse(await readPicture(file)) };
      const answers: Description[] = [];
      for (const question of questions) answers.push(await describer.ask(last.analysis, question));
      return heardOf(await describer.describe(last.analysis, { ...DEFAULT_STYLE, detail }), answers);
    },
    close: async () => {},
  };
}
