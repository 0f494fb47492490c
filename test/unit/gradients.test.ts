import { describe, expect, test } from "vitest";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { Graph } from "../../src/onnx/graph.ts";
import { attend, packedLinear } from "../../src/onnx/layers.ts";
import * as losses from "../../src/onnx/losses.ts";
import * as ops from "../../src/onnx/ops.ts";
import { quantize } from "../../src/onnx/quantize.ts";
import { encodeSafetensors, Safetensors } from "../../src/onnx/safetensors.ts";
import { dot, floats, unit, zeros } from "../../src/onnx/tensor.ts";
import { freshState, initialWeights, Trainer } from "../../src/onnx/trainer.ts";
import { Random } from "../../src/shared/random.ts";

const random = new Random(1);
const noise = (...dims) =>
  floats(
    zeros(...dims).data.map(() => random.between(-1, 1)),
    dims,
  );
const fixed = (g, ...dims) => g.constant(noise(...dims));
const column = (g, values) => g.op("Unsqueeze", [g.integers(values), g.integers([1])]);
const pack = new Safetensors(encodeSafetensors(quantize("layer", noise(6, 8))));

const CASES = {
  arithmetic: (g, x) => ops.mul(g, ops.addRow(g, x, ops.sumOver(g, x, 0)), x),
  attention: (g, x) => attend(g, x, ops.silu(g, x), x, 0.5, fixed(g, 4, 4)),
  gelu: (g, x) => ops.gelu(g, x),
  relu: (g, x) => ops.relu(g, x, 0.1),
  layerNorm: (g, x) => ops.layerNorm(g, x, fixed(g, 8), fixed(g, 8), 1e-5),
  rmsNorm: (g, x) => ops.rmsNorm(g, x, fixed(g, 8), 1e-5),
  logSoftmax: (g, x) => ops.logSoftmax(g, x, 0),
  logSumExp: (g, x) => ops.logSumExp(g, x, 0),
  gatherRows: (g, x) => ops.gatherRows(g, x, g.integers([2, 0, 2])),
  "split and concat": (g, x) => ops.concat(g, ...ops.split(g, x, 1, [3, 4, 1]).slice(0, 2).reverse(), 1),
  "reshape and transpose": (g, x) => ops.transpose(g, ops.reshape(g, x, [2, 4, 4]), [1, 2, 0]),
  rotate: (g, x) => {
    const positions = g.op("Unsqueeze", [g.integers([3, 0, 1, 1]), g.integers([0])]);
    return ops.rotate(g, ops.reshape(g, x, [1, 1, 4, 8]), positions, fixed(g, 4, 4), fixed(g, 4, 4));
  },
  crossEntropy: (g, x) => losses.crossEntropy(g, x, column(g, [1, 7, 0, 1]), fixed(g, 4, 1)),
  binaryCrossEntropy: (g, x) => losses.binaryCrossEntropy(g, x, fixed(g, 4, 8), g.scalar(1)),
};

async function agreement(network, step) {
  const graph = new Graph({ pack, differentiable: true });
  const y = network(graph, graph.parameter("x", [4, 8], 1));
  const trainer = await Trainer.create(
    nodeRuntime,
    graph,
    losses.squaredError(graph, y, graph.scalar(0.3), graph.scalar(1)),
  );
  const { x } = initialWeights(graph, random);
  const lossAt = async (index, shift) =>
    (await trainer.differentiate({ x: { ...x, data: x.data.with(index, x.data[index] + shift) } }, {})).loss;
  const numeric = new Float32Array(x.data.length);
  for (const index of numeric.keys())
    numeric[index] = ((await lossAt(index, step)) - (await lossAt(index, -step))) / (2 * step);
  const exact = (await trainer.differentiate({ x }, {})).gradients.x.data;
  return { cosine: dot(unit(exact), unit(numeric)), ratio: Math.sqrt(dot(exact, exact) / dot(numeric, numeric)) };
}

describe("gradients agree with finite differences", () => {
  test.each(Object.entries(CASES))("%s", async (_, network) => {
    const { cosine, ratio } = await agreement(network, 0.003);
    expect(cosine).toBeGreaterThan(0.999);
    expect(ratio).toBeCloseTo(1, 1);
  });

  test.each([{}, { unevenRows: true }, { floatGradient: true }])("an int8 layer with %o", async (options) => {
    const { cosine, ratio } = await agreement((g, x) => packedLinear(g, x, "layer", options), 0.5);
    expect(cosine).toBeGreaterThan(0.995);
    expect(ratio).toBeCloseTo(1, 1);
  });
});

test("the trainer finds a minimum", async () => {
  const graph = new Graph({ differentiable: true });
  const loss = losses.squaredError(graph, graph.parameter("x", [3], 1), graph.input("goal"), graph.scalar(1));
  const trainer = await Trainer.create(nodeRuntime, graph, loss);
  const state = freshState(initialWeights(graph, random));
  for (let step = 0; step < 300; step++) await trainer.step(state, [{ goal: floats([1, -2, 0.5]) }], 0.05, 0);
  expect([...state.weights.x.data]).toEqual([1, -2, 0.5].map((value) => expect.closeTo(value, 1)));
});
