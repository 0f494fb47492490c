import { LearningDriver } from "../learning/driver.ts";
import { DEFAULT_METHOD, Learner, type Method } from "../learning/learner.ts";
import { unlearned } from "../learning/store.ts";
import type { Analysis } from "../pipeline/analysis/analysis.ts";
import type { Describer } from "../pipeline/describe.ts";
import type { Feedback } from "../shared/correction.ts";
import { DEFAULT_STYLE, type Description, type Style } from "../shared/description.ts";
import { MemoryStore } from "./memory-store.ts";
import { modelFiles } from "./model-files.ts";
import { Progress } from "./progress.ts";
import { nodeRuntime } from "./runtime.ts";

/** The extension's learning, over a store in memory: for `describe --teach` and the evaluation. */
export class InMemoryLearning {
  readonly store = new MemoryStore();
  private readonly driver: LearningDriver;

  constructor(
    private readonly describer: Describer,
    private readonly method: Method = DEFAULT_METHOD,
  ) {
    this.driver = new LearningDriver(this.store, describer, () => Learner.load(nodeRuntime, modelFiles, describer));
  }

  /** Saves and learns each correction in turn, as a user who makes them one at a time would have it. */
  async teach<Item>(items: Item[], correct: (item: Item) => Promise<[Analysis, Feedback]>): Promise<void> {
    const progress = new Progress("Learning corrections", items.length);
    for (const item of items) {
      const [analysis, feedback] = await correct(item);
      await this.store.add(analysis.picture, feedback, await this.describer.describe(analysis, DEFAULT_STYLE));
      this.driver.reload();
      while (unlearned(await this.store.read()).length) await this.driver.learnNext(this.method);
      progress.advance();
    }
    // With nothing left to learn, this frees the training graph.
    await this.driver.learnNext(this.method);
  }

  /** Nothing where the teaching does not touch this picture. */
  apply(analysis: Analysis): Promise<Analysis> {
    return this.driver.apply(analysis);
  }

  describe(analysis: Analysis, style: Style): Promise<Description | undefined> {
    return this.driver.describe(analysis, style);
  }
}
