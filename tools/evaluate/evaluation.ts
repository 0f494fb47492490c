import { memoize } from "es-toolkit";
import type { Mechanism } from "../../src/learning/driver.ts";
import type { InMemoryLearning } from "../../src/node/in-memory-learning.ts";
import type { Analysis } from "../../src/pipeline/analysis/analysis.ts";
import type { Describer } from "../../src/pipeline/describe.ts";
import { NO_TEXT } from "../../src/pipeline/text/reading.ts";
import type { Feedback } from "../../src/shared/correction.ts";
import { captionOf, DEFAULT_STYLE, type Description } from "../../src/shared/description.ts";
import { pictureOf, type CocoPhoto, type Dataset } from "../data/dataset.ts";
import { cocoCider } from "./coco.ts";

export type Photo = Pick<CocoPhoto, "id" | "file" | "width" | "height">;

/** For the parts that reach inside the pipeline, and so run in Node. Each photo is analysed, and described untaught, once. */
export class Evaluation {
  readonly analysis = memoize(
    async (photo: Photo): Promise<Analysis> => {
      // Captions do not depend on the picture's text, and reading it is slow.
      return { ...(await this.describer.analyse(await pictureOf(photo))), text: async () => NO_TEXT };
    },
    { getCacheKey: ({ id }) => id },
  );
  readonly said = memoize(
    async (photo: Photo): Promise<Description> => this.describer.describe(await this.analysis(photo), DEFAULT_STYLE),
    { getCacheKey: ({ id }) => id },
  );
  readonly cider;

  constructor(
    readonly data: Dataset,
    readonly describer: Describer,
    /** The most photos to use from a set. The comparisons of detail use a quarter of them. */
    readonly limit: number,
    /** Where plots go. */
    readonly folder: string,
    /** Keeps a record for `--log`. */
    readonly log: (record: object) => Promise<void>,
  ) {
    this.cider = cocoCider(data);
  }

  async untaught(photo: Photo): Promise<string> {
    return captionOf(await this.said(photo));
  }

  async taught(learning: InMemoryLearning, photo: Photo, using?: Mechanism[]): Promise<string> {
    const description = await learning.driver.describe(await this.analysis(photo), DEFAULT_STYLE, { using });
    return captionOf(description ?? (await this.said(photo)));
  }

  /** `correct` gets each photo with our caption of it. */
  teach<Item extends Photo>(
    learning: InMemoryLearning,
    photos: Item[],
    correct: (photo: Item, ours: string) => Feedback,
  ): ReturnType<InMemoryLearning["teach"]> {
    return learning.teach(photos, async (photo) => {
      const said = await this.said(photo);
      return { analysis: await this.analysis(photo), said, feedback: correct(photo, captionOf(said)) };
    });
  }
}
