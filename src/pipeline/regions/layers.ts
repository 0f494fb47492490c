/** Layers that the grouping, selection and ordering networks share. */
import type { Graph, Value } from "../../onnx/graph.ts";
import { dense } from "../../onnx/layers.ts";
import { add, relu } from "../../onnx/ops.ts";

const LEAK = 0.01;

export function perceptron(g: Graph, x: Value, name: string, sizes: number[]): Value {
  return sizes.slice(1).reduce((y, size, layer) => {
    return dense(g, layer ? relu(g, y, LEAK) : y, `${name}/${layer}`, sizes[layer], size);
  }, x);
}

/** A region's pooled features and its label's word embedding, both of unit length, as a few units. */
export function summary(g: Graph, name: string, width: number, units: number): Value {
  const [features, meanings] = ["features", "meanings"].map((input) =>
    dense(g, g.input(input), `${name}/${input}`, width, units, 3),
  );
  return relu(g, add(g, features, meanings));
}
