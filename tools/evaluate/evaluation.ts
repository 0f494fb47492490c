import { memoize } from "es-toolkit";
import type { Analysis } from "../../src/pipeline/analysis/analysis.ts";
import type { Describer } from "../../src/pipeline/describe.ts";
import { NO_TEXT } from "../../src/pipeline/text/reading.ts";
import { captionOf, DEFAULT_STYLE } from "../../src/shared/description.ts";
import { pictureOf, type CocoPhoto, type Dataset } from "../data/dataset.ts";
import { cocoCider } from "./coco.ts";

export type Photo = Pick<CocoPhoto, "id" | "file" | "width" | "height">;

/** For the parts that reach inside the pipeline, and so run in Node. Each photo is analysed, and described untaught, once. */
export class Evaluation {
  readonly analysis = memoize(async (photo: Photo): Promise<Analysis> => {
    // Captions do not depend on the picture's text, and reading it is slow.
    return { ...(await this.describer.analyse(await pictureOf(photo))), text: async () => NO_TEXT };
  });
  readonly untaught = memoize(async (photo: Photo): Promise<string> => {
    return captionOf(await this.describer.describe(await this.analysis(photo), DEFAULT_STYLE));
  });
  readonly cider;

  constructor(
    readonly data: Dataset,
    readonly describer: Describer,
    /** The most photos to use from a set. The comparisons of detail use a quarter of them. */
    readonly limit: number,
    /** Where plots go. */
    readonly folder: string,
  ) {
    this.cider = cocoCider(data);
  }
}
