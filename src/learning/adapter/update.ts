/** One step-wise update of the user's LoRA, tried before it goes live. */
import { mapValues, meanBy, range } from "es-toolkit";
import type { ModelFiles } from "../../models/base/files.ts";
import type { VisionLanguageModel } from "../../models/base/vision-language.ts";
import { CAPTIONER } from "../../models/captioner.ts";
import type { Feeds, Runtime } from "../../onnx/runtime.ts";
import type { Weights } from "../../onnx/tensor.ts";
import { freshState, initialWeights, Trainer } from "../../onnx/trainer.ts";
import { PointerRows } from "../../pipeline/caption/pointer.ts";
import { targetFeeds, targetLoss } from "../../pipeline/caption/targets.ts";
import { Random } from "../../shared/random.ts";
import type { Example } from "./examples.ts";

const UPDATE = {
  steps: 8,
  rate: 7e-4,
  /** One remembered example joins every so many steps. */
  replayEvery: 2,
  /** How far an update may raise the loss on what is already known, in nats a token. */
  tolerance: 0.25,
};
const CHECKS = 2;
/** A harmful update is first tried at these shares of its size. */
const STEP_SHARES = [1, 0.5, 0.25];

export interface UpdateResult {
  /** Absent when the update did harm and was rolled back. */
  weights?: Weights;
  /** The new example's loss afterwards. */
  loss: number;
}

export class Updater {
  private constructor(
    private readonly model: VisionLanguageModel,
    private readonly trainer: Trainer,
    private readonly untrained: Weights,
  ) {}

  static async load(runtime: Runtime, files: ModelFiles, model: VisionLanguageModel): Promise<Updater> {
    const decoder = await CAPTIONER.decoderGraph(files, "user");
    const trainer = await Trainer.create(runtime, decoder.graph, targetLoss(decoder));
    return new Updater(model, trainer, initialWeights(decoder.graph, new Random(1)));
  }

  /**
   * Each pool (anchors, earlier corrections) is replayed and checked by a sample of fixed size, so the cost of an
   * update does not grow. `pause` is awaited between steps, so that describing goes first.
   */
  async update(
    current: Weights | undefined,
    fresh: Example[],
    pools: Example[][],
    random: Random,
    pause: () => Promise<void>,
  ): Promise<UpdateResult> {
    const start = current ?? this.untrained;
    const feeds = new Map<Example, Feeds>();
    const feedsOf = async (example: Example): Promise<Feeds> => {
      await pause();
      if (!feeds.has(example)) {
        feeds.set(
          example,
          targetFeeds(new PointerRows(this.model), await this.model.prefix(example.image), example.captions, 1),
        );
      }
      return feeds.get(example)!;
    };
    const lossOn = async (examples: Example[], weights: Weights): Promise<number> => {
      const losses: number[] = [];
      for (const example of examples)
        losses.push((await this.trainer.differentiate(weights, await feedsOf(example))).loss);
      return meanBy(losses, (loss) => loss);
    };

    const filled = pools.filter((pool) => pool.length);
    const state = freshState(start);
    for (const step of range(UPDATE.steps)) {
      const batch = [await feedsOf(fresh[step % fresh.length])];
      const turn = step / UPDATE.replayEvery;
      if (filled.length && Number.isInteger(turn)) batch.push(await feedsOf(random.pick(filled[turn % filled.length])));
      await this.trainer.step(state, batch, UPDATE.rate);
    }

    const checks = filled.flatMap((pool) => random.shuffled(pool).slice(0, CHECKS));
    const allowed = (await lossOn(checks, start)) + UPDATE.tolerance;
    for (const share of STEP_SHARES) {
      const weights = interpolate(start, state.weights, share);
      if (!checks.length || (await lossOn(checks, weights)) <= allowed)
        return { weights, loss: await lossOn([fresh[0]], weights) };
    }
    return { loss: await lossOn([fresh[0]], start) };
  }

  release(): Promise<void> {
    return this.trainer.release();
  }
}

function interpolate(from: Weights, to: Weights, share: number): Weights {
  return mapValues(from, ({ data, dims }, name) => ({
    dims,
    data: data.map((value, index) => value + share * (to[name].data[index] - value)),
  }));
}
