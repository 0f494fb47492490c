import type { Graph, Value } from "./graph.ts";

/** The weighted sum of `terms`, whose slopes towards `x` are `slopes`. */
function weightedLoss(g: Graph, x: Value, weights: Value, terms: Value, slopes: Value): Value {
  const loss = g.op("ReduceSum", [g.op("Mul", [terms, weights])], { keepdims: 0 });
  return g.record(loss, [x, (dy) => g.op("Mul", [slopes, g.op("Mul", [weights, dy])])]);
}

/** logits [rows, classes], targets and weights [rows, 1] */
export function crossEntropy(g: Graph, logits: Value, targets: Value, weights: Value): Value {
  const probabilities = g.op("Softmax", [logits]);
  const chosen = g.op("GatherElements", [probabilities, targets], { axis: 1 });
  const slopes = g.op("ScatterElements", [probabilities, targets, g.op("Sub", [chosen, g.scalar(1)])], { axis: 1 });
  const surprise = g.op("Neg", [g.op("Log", [g.op("Max", [chosen, g.scalar(1e-30)])])]);
  return weightedLoss(g, logits, weights, surprise, slopes);
}

export function binaryCrossEntropy(g: Graph, logits: Value, targets: Value, weights: Value): Value {
  const terms = g.op("Sub", [g.op("Softplus", [logits]), g.op("Mul", [logits, targets])]);
  return weightedLoss(g, logits, weights, terms, g.op("Sub", [g.op("Sigmoid", [logits]), targets]));
}

export function squaredError(g: Graph, x: Value, targets: Value, weights: Value): Value {
  const error = g.op("Sub", [x, targets]);
  return weightedLoss(g, x, weights, g.op("Mul", [error, error]), g.op("Add", [error, error]));
}
