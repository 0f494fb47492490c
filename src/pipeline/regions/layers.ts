/** The small networks that turn detections into a plan. Each row is a region, or a pair of them. */
import type { Graph, Value } from "../../onnx/graph.ts";
import { dense } from "../../onnx/layers.ts";
import { add, concat, logSoftmax, matmul, mul, relu } from "../../onnx/ops.ts";
import { PATCH_WIDTH } from "./patch-head.ts";

export const MAX_ORDERED = 10;
const SINKHORN_ITERATIONS = 20;
const SINKHORN_TEMPERATURE = 0.1;
const LEAK = 0.01;

function perceptron(g: Graph, x: Value, name: string, sizes: number[]): Value {
  return sizes.slice(1).reduce((y, size, layer) => {
    return dense(g, layer ? relu(g, y, LEAK) : y, `${name}/${layer}`, sizes[layer], size);
  }, x);
}

/** A region's pooled features and its label's word embedding, both of unit length, as a few units. */
function summary(g: Graph, name: string, width: number, units: number): Value {
  const [features, meanings] = ["features", "meanings"].map((input) =>
    dense(g, g.input(input), `${name}/${input}`, width, units, 3),
  );
  return relu(g, add(g, features, meanings));
}

/** whole [1, width], the mean of the patches → logits [1, 2] that there are several people, and several animals. */
export function countingNetwork(g: Graph): { logits: Value } {
  return { logits: dense(g, g.input("whole"), "counting", PATCH_WIDTH, 2, 0) };
}

/** pairs [pairs, 8] → logits [pairs, 1] that the two boxes belong together. */
export function groupingNetwork(g: Graph): { logits: Value } {
  return { logits: perceptron(g, g.input("pairs"), "grouping", [8, 16, 8, 1]) };
}

/** features and meanings [regions, width], facts [regions, 12] → logits [regions, 1] of being mentioned. */
export function selectionNetwork(g: Graph, width: number): { logits: Value } {
  const inputs = concat(g, summary(g, "selection", width, 20), g.input("facts"), 1);
  return { logits: perceptron(g, inputs, "selection", [32, 30, 20, 1]) };
}

/** The same with facts [regions, 22], and places [10, regions] → the log of a soft permutation [regions, places]. */
export function sinkhornNetwork(g: Graph, width: number): { logits: Value } {
  const inputs = concat(g, summary(g, "ordering", width, 32), g.input("facts"), 1);
  const affinities = matmul(g, perceptron(g, inputs, "ordering", [54, 64, MAX_ORDERED]), g.input("places"));
  let logits = mul(g, affinities, g.scalar(1 / SINKHORN_TEMPERATURE));
  for (let round = 0; round < SINKHORN_ITERATIONS; round++) logits = logSoftmax(g, logSoftmax(g, logits, 0), 1);
  return { logits };
}
