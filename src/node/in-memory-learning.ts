import { LearningDriver, type Method } from "../learning/driver.ts";
import { denying, earlierCorrection, emptyCorrection, feedbackOf, revised } from "../learning/revise.ts";
import { unlearned, type StoredCorrection } from "../learning/store.ts";
import type { Analysis } from "../pipeline/analysis/analysis.ts";
import type { Describer } from "../pipeline/describe.ts";
import type { Feedback } from "../shared/correction.ts";
import { DEFAULT_STYLE, type Description } from "../shared/description.ts";
import { DEFAULT_SETTINGS } from "../shared/settings.ts";
import { MemoryStore } from "./memory-store.ts";
import { modelFiles } from "./model-files.ts";
import { Progress } from "./progress.ts";
import { nodeRuntime } from "./runtime.ts";

/** The extension's learning, over a store in memory: for `describe --teach` and the evaluation. */
export class InMemoryLearning {
  readonly store = new MemoryStore();
  readonly driver: LearningDriver;

  constructor(
    private readonly describer: Describer,
    private readonly method: Method = { replay: true, augment: DEFAULT_SETTINGS.augment },
  ) {
    this.driver = new LearningDriver(this.store, { runtime: nodeRuntime, files: modelFiles, describer });
  }

  /** Saves each correction, and then learns them all. `said` is the untaught description, if the caller has it. */
  async teach<Item>(
    items: Item[],
    correct: (item: Item) => Promise<{ analysis: Analysis; feedback: Feedback; said?: Description }>,
  ): Promise<StoredCorrection[]> {
    const progress = new Progress("Learning corrections", items.length);
    const saved: StoredCorrection[] = [];
    for (const item of items) {
      const { analysis, feedback, said } = await correct(item);
      const correction = await this.correctionOf(
        analysis,
        said ?? (await this.describer.describe(analysis, DEFAULT_STYLE)),
      );
      // A picture that is corrected again keeps its marked region, as it does in the editor.
      saved.push(
        revised(correction, feedback.box ? feedback : { ...feedbackOf(correction), ...feedback }, this.describer),
      );
      await this.store.put(saved.at(-1)!, analysis.picture);
      this.driver.reload();
      while (unlearned(await this.store.read()).length) await this.driver.learnNext(this.method);
      progress.advance();
    }
    await this.learnAll();
    return saved;
  }

  /** "That is not Miso." */
  async deny(analysis: Analysis, said: Description, word: string): Promise<void> {
    await this.store.put(denying(await this.correctionOf(analysis, said), word), analysis.picture);
    await this.learnAll();
  }

  private async learnAll(): Promise<void> {
    this.driver.reload();
    while (await this.driver.learnNext(this.method));
  }

  private async correctionOf({ picture }: Analysis, said: Description): Promise<StoredCorrection> {
    const count = (await this.store.read()).ids.length;
    // The id seeds the variants and the replay, so a count makes a run repeatable.
    const fresh = { ...emptyCorrection(String(count), picture, said), createdAt: count };
    return (await earlierCorrection(picture, said, this.store)) ?? fresh;
  }
}
