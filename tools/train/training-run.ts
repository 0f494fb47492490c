import { mapKeys, mapValues, mean, pickBy } from "es-toolkit";
import path from "node:path";
import { checkBaseModel, TRAINED, type TrainedName, type WeightsName } from "../../src/models/base/files.ts";
import { modelId, sha256, type Bytes, type FileStore, type ModelRole } from "../../src/models/base/hub.ts";
import { folderStore } from "../../src/node/folder-store.ts";
import { modelFiles, TRAINED_FOLDER } from "../../src/node/model-files.ts";
import { Progress } from "../../src/node/progress.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import type { Graph, Value } from "../../src/onnx/graph.ts";
import type { Feeds } from "../../src/onnx/runtime.ts";
import { encodeSafetensors, Safetensors, toBfloat16, type Storable } from "../../src/onnx/safetensors.ts";
import type { Weights } from "../../src/onnx/tensor.ts";
import { freshState, initialWeights, Trainer, type TrainerState } from "../../src/onnx/trainer.ts";
import { Random } from "../../src/shared/random.ts";
import type { Dataset } from "../data/dataset.ts";

export interface FitOptions<Item> {
  name: string;
  graph: Graph;
  loss: Value;
  items: Item[];
  feeds(item: Item, random: Random): Feeds | Promise<Feeds>;
  epochs: number;
  batch: number;
  rate: number;
  decay?: number;
}

const CHECKPOINT_MS = 60_000;
const WARM_UP = 0.03;

/** What every training stage works with: the data, a folder of encodings and checkpoints, and the training loop. */
export class TrainingRun {
  private readonly store: FileStore;

  constructor(
    readonly data: Dataset,
    folder: string,
    readonly seed: number,
  ) {
    this.store = folderStore(path.resolve(folder, modelId("captioner").replace(/\W+/g, "-")));
  }

  /** Computes tensors once and keeps them on disk. */
  async cached(key: string, compute: () => Promise<Weights>, role: ModelRole = "captioner"): Promise<Weights> {
    if (!(await this.store.has(key))) await this.store.put(key, encode(mapValues(await compute(), toBfloat16), role));
    return (await this.read(key, role)).weights();
  }

  async cachedText(key: string, compute: () => Promise<string>): Promise<string> {
    if (!(await this.store.has(key))) await this.store.put(key, new TextEncoder().encode(await compute()));
    return new TextDecoder().decode(await this.store.get(key));
  }

  private async read(key: string, role: ModelRole = "captioner"): Promise<Safetensors> {
    return checkBaseModel(`The training cache's ${key}`, new Safetensors(await this.store.get(key)), role);
  }

  /** A short hash of trained files, for naming what was computed from them. */
  async versionOf(...names: TrainedName[]): Promise<string> {
    const files = await Promise.all(names.map(modelFiles));
    return (await sha256(Buffer.concat(files))).slice(0, 8);
  }

  publish(name: WeightsName, weights: Weights, metadata?: Record<string, string>): Promise<void> {
    return this.publishExactly(name, mapValues(weights, toBfloat16), metadata);
  }

  async publishExactly(
    name: WeightsName,
    tensors: Record<string, Storable>,
    metadata?: Record<string, string>,
  ): Promise<void> {
    await folderStore(TRAINED_FOLDER).put(name, encode(tensors, TRAINED[name], metadata));
  }

  async publishJson(name: TrainedName, value: unknown): Promise<void> {
    await folderStore(TRAINED_FOLDER).put(name, new TextEncoder().encode(`${JSON.stringify(value)}\n`));
  }

  /** Runs stages in order, leaving out those that an interrupted run of the same list had finished. */
  async resume(stages: [name: string, work: () => Promise<void>][]): Promise<void> {
    const marks = stages.map(([name]) => `checkpoints/done-${this.seed}-${stages.length}-${name}`);
    for (const [index, [, work]] of stages.entries()) {
      if (!(await this.store.has(marks[index]))) await work();
      await this.store.put(marks[index], new Uint8Array());
    }
    await Promise.all(marks.map((mark) => this.store.delete(mark)));
  }

  /** Trains with a warm-up and a linear decay. Each step has its own seed, so a resumed run repeats an unbroken one. */
  async fit<Item>(options: FitOptions<Item>): Promise<Weights> {
    const { name, graph, items, epochs, batch } = options;
    const trainer = await Trainer.create(nodeRuntime, graph, options.loss);
    const random = new Random(this.seed);
    const order = Array.from({ length: Math.ceil(epochs) }, () => random.shuffled(items)).flat();
    const steps = Math.floor((items.length * epochs) / batch);
    const checkpoint = `checkpoints/${name}-${this.seed}-${steps}`;
    const state = (await this.store.has(checkpoint))
      ? decodeState(await this.read(checkpoint))
      : freshState(initialWeights(graph, random));
    const progress = new Progress(`Training ${name}`, steps - state.steps);
    const losses: number[] = [];
    for (let saved = Date.now(); state.steps < steps;) {
      const chance = new Random(this.seed * 1e6 + state.steps);
      const feeds: Feeds[] = [];
      for (const item of order.slice(state.steps * batch, (state.steps + 1) * batch)) {
        feeds.push(await options.feeds(item, chance));
      }
      const done = (state.steps + 0.5) / steps;
      const rate = options.rate * Math.min(done / WARM_UP, (1 - done) / (1 - WARM_UP));
      losses.push(...(await trainer.step(state, feeds, rate, options.decay)));
      progress.advance(1, `loss ${mean(losses.slice(-300)).toFixed(4)}`);
      if (Date.now() - saved > CHECKPOINT_MS) {
        await this.store.put(checkpoint, encodeState(state));
        saved = Date.now();
      }
    }
    await Promise.all([trainer.release(), this.store.delete(checkpoint)]);
    return state.weights;
  }
}

const encode = (tensors: Record<string, Storable>, role: ModelRole, metadata?: Record<string, string>): Bytes =>
  encodeSafetensors(tensors, { ...metadata, baseModel: modelId(role) });

const PARTS = ["weights", "means", "variances"] as const;

function encodeState(state: TrainerState): Uint8Array<ArrayBuffer> {
  const parts = PARTS.map((part) => mapKeys(state[part], (_, name) => `${part}:${name}`));
  return encode(Object.assign({}, ...parts), "captioner", { steps: String(state.steps) });
}

function decodeState(file: Safetensors): TrainerState {
  const all = file.weights();
  const [weights, means, variances] = PARTS.map((part) => {
    const own = pickBy(all, (_, name) => name.startsWith(`${part}:`)) as Weights;
    return mapKeys(own, (_, name) => name.slice(part.length + 1));
  });
  return { steps: Number(file.metadata.steps), weights, means, variances };
}
