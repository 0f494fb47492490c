import { mapKeys, mapValues, mean, pickBy } from "es-toolkit";
import path from "node:path";
import { folderShelf } from "../cli/folder.ts";
import { modelFiles, TRAINED_FOLDER } from "../cli/model-files.ts";
import { nodeRuntime } from "../cli/node-runtime.ts";
import { Progress } from "../cli/progress.ts";
import { sha256, type Shelf } from "../models/hub.ts";
import type { TrainedName } from "../models/packs.ts";
import type { Graph, Value } from "../networks/graph.ts";
import type { Feeds } from "../networks/runtime.ts";
import { encodeSafetensors, halve, Safetensors } from "../networks/safetensors.ts";
import type { Weights } from "../networks/tensor.ts";
import { freshState, initialWeights, Trainer, type TrainerState } from "../networks/trainer.ts";
import { Random } from "../shared/random.ts";
import type { Data } from "./data.ts";

export interface Lesson<Item> {
  name: string;
  graph: Graph;
  loss: Value;
  items: Item[];
  feeds(item: Item, random: Random, current: Weights): Feeds | Promise<Feeds>;
  epochs: number;
  batch: number;
  rate: number;
  decay?: number;
  /** Starting values that replace random ones. */
  start?: Weights;
}

const CHECKPOINT_MS = 60_000;
const WARM_UP = 0.03;

/** What every training stage works with: the data, a folder of encodings and checkpoints, and the training loop. */
export class Workbench {
  private readonly shelf: Shelf;

  constructor(
    readonly data: Data,
    folder: string,
    readonly seed: number,
  ) {
    this.shelf = folderShelf(path.resolve(folder));
  }

  /** Computes tensors once and keeps them on disk. */
  async cached(key: string, compute: () => Promise<Weights>): Promise<Weights> {
    if (!(await this.shelf.has(key))) await this.shelf.put(key, encodeSafetensors(mapValues(await compute(), halve)));
    return new Safetensors(await this.shelf.get(key)).weights();
  }

  /** A short hash of trained files, for naming what was computed from them. */
  async versionOf(...names: TrainedName[]): Promise<string> {
    const files = await Promise.all(names.map(modelFiles));
    return (await sha256(Buffer.concat(files))).slice(0, 8);
  }

  async publish(name: TrainedName, weights: Weights, metadata?: Record<string, string>): Promise<void> {
    await folderShelf(TRAINED_FOLDER).put(name, encodeSafetensors(mapValues(weights, halve), metadata));
  }

  async publishJson(name: TrainedName, value: unknown): Promise<void> {
    await folderShelf(TRAINED_FOLDER).put(name, new TextEncoder().encode(`${JSON.stringify(value)}\n`));
  }

  /** Runs stages in order, leaving out those that an interrupted run of the same list had finished. */
  async resume(stages: [name: string, run: () => Promise<void>][]): Promise<void> {
    const marks = stages.map(([name]) => `checkpoints/done-${this.seed}-${stages.length}-${name}`);
    for (const [index, [, run]] of stages.entries()) {
      if (!(await this.shelf.has(marks[index]))) await run();
      await this.shelf.put(marks[index], new Uint8Array());
    }
    await Promise.all(marks.map((mark) => this.shelf.delete(mark)));
  }

  /** Trains with a warm-up and a linear decay. Each step has its own seed, so a resumed run repeats an unbroken one. */
  async fit<Item>(lesson: Lesson<Item>): Promise<Weights> {
    const { name, graph, items, epochs, batch } = lesson;
    const trainer = await Trainer.create(nodeRuntime, graph, lesson.loss);
    const random = new Random(this.seed);
    const order = Array.from({ length: Math.ceil(epochs) }, () => random.shuffled(items)).flat();
    const steps = Math.floor((items.length * epochs) / batch);
    const checkpoint = `checkpoints/${name}-${this.seed}-${steps}`;
    const state = (await this.shelf.has(checkpoint))
      ? decodeState(await this.shelf.get(checkpoint))
      : freshState({ ...initialWeights(graph, random), ...lesson.start });
    const progress = new Progress(`Training ${name}`, steps - state.steps);
    const losses: number[] = [];
    for (let saved = Date.now(); state.steps < steps;) {
      const chance = new Random(this.seed * 1e6 + state.steps);
      const feeds: Feeds[] = [];
      for (const item of order.slice(state.steps * batch, (state.steps + 1) * batch)) {
        feeds.push(await lesson.feeds(item, chance, state.weights));
      }
      const done = (state.steps + 0.5) / steps;
      const rate = lesson.rate * Math.min(done / WARM_UP, (1 - done) / (1 - WARM_UP));
      losses.push(...(await trainer.step(state, feeds, rate, lesson.decay)));
      progress.advance(1, `loss ${mean(losses.slice(-300)).toFixed(4)}`);
      if (Date.now() - saved > CHECKPOINT_MS) {
        await this.shelf.put(checkpoint, encodeState(state));
        saved = Date.now();
      }
    }
    await Promise.all([trainer.release(), this.shelf.delete(checkpoint)]);
    return state.weights;
  }
}

const PARTS = ["weights", "means", "variances"] as const;

function encodeState(state: TrainerState): Uint8Array<ArrayBuffer> {
  const parts = PARTS.map((part) => mapKeys(state[part], (_, name) => `${part}:${name}`));
  return encodeSafetensors(Object.assign({}, ...parts), { steps: String(state.steps) });
}

function decodeState(bytes: Uint8Array): TrainerState {
  const file = new Safetensors(bytes);
  const all = file.weights();
  const [weights, means, variances] = PARTS.map((part) => {
    const own = pickBy(all, (_, name) => name.startsWith(`${part}:`)) as Weights;
    return mapKeys(own, (_, name) => name.slice(part.length + 1));
  });
  return { steps: Number(file.metadata.steps), weights, means, variances };
}
