/** Where the descriptions under test come from. */
import QuickLRU from "quick-lru";
import { readPicture } from "../../src/node/picture-file.ts";
import type { Analysis } from "../../src/pipeline/analysis/analysis.ts";
import { answersTo } from "../../src/pipeline/conversation.ts";
import type { Describer } from "../../src/pipeline/describe.ts";
import {
  captionOf,
  DEFAULT_STYLE,
  imageTextOf,
  type Description,
  type Passage,
  type RegionId,
} from "../../src/shared/description.ts";

export interface Heard {
  caption: string;
  imageText: string;
  regionIds: RegionId[];
  answers: string[];
  /** The long description, where it was asked for. */
  more?: Passage[];
}

export interface Reader {
  hear(file: string, detail: number, questions: string[], more?: boolean, language?: string): Promise<Heard>;
  close(): Promise<void>;
}

export const heardOf = (description: Description, answers: Description[], more?: Passage[]): Heard => ({
  more,
  caption: captionOf(description),
  imageText: imageTextOf(description),
  regionIds: description.regions.map(({ id }) => id),
  answers: answers.map(captionOf),
});

/** The command line's pipeline. A picture is analysed and read once, for all its levels and for parts that follow each other. */
export function nodeReader(describer: Describer): Reader {
  const analyses = new QuickLRU<string, Analysis>({ maxSize: 100 });
  return {
    async hear(file, detail, questions, wantsMore, language) {
      if (!analyses.has(file)) analyses.set(file, await describer.analyse(await readPicture(file)));
      const [analysis, style] = [
        analyses.get(file)!,
        { ...DEFAULT_STYLE, detail, languages: language ? [language] : [] },
      ];
      const description = await describer.describe(analysis, style);
      const more = wantsMore ? await describer.allOfMore(analysis, description.passages, style) : undefined;
      return heardOf(description, await answersTo(describer, analysis, questions, style), more);
    },
    close: async () => {},
  };
}
