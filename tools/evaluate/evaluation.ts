import { memoize } from "es-toolkit";
import { withoutGender } from "../../src/english/gender.ts";
import type { Learner } from "../../src/learning/learner.ts";
import { Progress } from "../../src/node/progress.ts";
import type { Analysis } from "../../src/pipeline/analysis.ts";
import type { Describer } from "../../src/pipeline/describe.ts";
import type { Style } from "../../src/shared/description.ts";
import { DEFAULT_DETAIL } from "../../src/shared/limits.ts";
import { pictureOf, type CocoPhoto, type Dataset } from "../data/dataset.ts";
import { ciderScorer } from "../metrics/cider.ts";

export const DEFAULT_STYLE: Style = { detail: DEFAULT_DETAIL, guessGender: false };

export type Photo = Pick<CocoPhoto, "id" | "file" | "width" | "height">;

/** What the evaluations share. Each photo is looked at, and described untaught, once. */
export class Evaluation {
  readonly analysis = memoize(async (photo: Photo): Promise<Analysis> => {
    // Captions do not depend on the picture's text, and reading it is slow.
    return { ...(await this.describer.look(await pictureOf(photo))), text: async () => "" };
  });
  readonly untaught = memoize(async (photo: Photo): Promise<string> => {
    return (await this.describer.describe(await this.analysis(photo), DEFAULT_STYLE)).caption;
  });
  private readonly cider;

  constructor(
    readonly data: Dataset,
    readonly describer: Describer,
    readonly learner: Learner,
    /** The most photos to use from a set. The comparisons of detail use a quarter of them. */
    readonly limit: number,
    /** Where plots go. */
    readonly folder: string,
  ) {
    const splits = (["train", "stream", "dev", "no-pixels"] as const).flatMap((split) => data.coco(split));
    this.cider = ciderScorer(splits.map(({ captions }) => captions.map((text) => withoutGender(text))));
  }

  /** With COCO's document frequencies, and gender made neutral on both sides. */
  score(caption: string, references: string[]): number {
    return this.cider(
      withoutGender(caption),
      references.map((text) => withoutGender(text)),
    );
  }
}

export async function each<Item, Result>(
  task: string,
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const progress = new Progress(task, items.length);
  const results: Result[] = [];
  for (const item of items) {
    results.push(await work(item));
    progress.advance();
  }
  return results;
}
