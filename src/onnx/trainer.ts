import { mapKeys, mapValues } from "es-toolkit";
import type { Random } from "../shared/random.ts";
import type { Graph, Value } from "./graph.ts";
import type { Feeds, Runtime, Session } from "./runtime.ts";
import { dot, zeros, type Weights } from "./tensor.ts";

const [MOMENTUM, VARIANCE_DECAY, EPSILON] = [0.9, 0.99, 1e-8];
const MAX_GRADIENT_NORM = 1;

export function initialWeights(graph: Graph, random: Random): Weights {
  return mapValues(Object.fromEntries(graph.parameters), ({ dims, spread }) => {
    const { data } = zeros(...dims);
    return { dims, data: spread ? data.map(() => random.between(-spread, spread) * Math.sqrt(3)) : data };
  });
}

/** Everything that a run of training changes, and so all that a checkpoint needs. */
export interface TrainerState {
  steps: number;
  weights: Weights;
  means: Weights;
  variances: Weights;
}

export function freshState(weights: Weights): TrainerState {
  return { steps: 0, weights: structuredClone(weights), means: zerosLike(weights), variances: zerosLike(weights) };
}

const zerosLike = (weights: Weights): Weights => mapValues(weights, ({ dims }) => zeros(...dims));

/** AdamW over a graph's parameters. It fits the shipped weights on the command line, and the user's in the browser. */
export class Trainer {
  private constructor(private readonly session: Session) {}

  static async create(runtime: Runtime, graph: Graph, loss: Value): Promise<Trainer> {
    const gradients = mapKeys(graph.gradients(loss), (_, name) => `gradient:${name}`);
    return new Trainer(await runtime(graph, { loss, ...gradients }));
  }

  async differentiate(weights: Weights, feeds: Feeds): Promise<{ loss: number; gradients: Weights }> {
    const outputs = await this.session.run({ ...feeds, ...weights });
    return { loss: outputs.loss.data[0], gradients: mapValues(weights, (_, name) => outputs[`gradient:${name}`]) };
  }

  /** One update from the summed gradients of a batch. Returns each example's loss before it. */
  async step(state: TrainerState, batch: Feeds[], rate: number, decay = 0.01): Promise<number[]> {
    const losses: number[] = [];
    let total: Weights | undefined;
    for (const feeds of batch) {
      const { loss, gradients } = await this.differentiate(state.weights, feeds);
      if (!Number.isFinite(loss)) throw new Error("Training diverged");
      losses.push(loss);
      total = total ? accumulate(total, gradients) : gradients;
    }
    update(state, total!, rate, decay);
    return losses;
  }

  release(): Promise<void> {
    return this.session.release();
  }
}

function accumulate(total: Weights, more: Weights): Weights {
  for (const [name, { data }] of Object.entries(total)) {
    const addend = more[name].data;
    for (let i = 0; i < data.length; i++) data[i] += addend[i];
  }
  return total;
}

function update(state: TrainerState, gradients: Weights, rate: number, decay: number): void {
  const norm = Math.sqrt(Object.values(gradients).reduce((total, { data }) => total + dot(data, data), 0));
  const clip = Math.min(1, MAX_GRADIENT_NORM / norm);
  state.steps++;
  const stride = (rate * Math.sqrt(1 - VARIANCE_DECAY ** state.steps)) / (1 - MOMENTUM ** state.steps);
  for (const [name, { data: gradient }] of Object.entries(gradients)) {
    const [weight, mean, variance] = [state.weights[name].data, state.means[name].data, state.variances[name].data];
    for (let i = 0; i < weight.length; i++) {
      const slope = gradient[i] * clip;
      mean[i] = MOMENTUM * mean[i] + (1 - MOMENTUM) * slope;
      variance[i] = VARIANCE_DECAY * variance[i] + (1 - VARIANCE_DECAY) * slope * slope;
      weight[i] -= (stride * mean[i]) / (Math.sqrt(variance[i]) + EPSILON) + rate * decay * weight[i];
    }
  }
}
