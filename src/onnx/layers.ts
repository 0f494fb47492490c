import { mapValues } from "es-toolkit";
import { GPU_BLOCK } from "./gpu-pack.ts";
import type { Graph, Value } from "./graph.ts";
import { add, addRow, matmul, mul, reshape, similarities, softmax, transpose } from "./ops.ts";
import { zeros, type Weights } from "./tensor.ts";

export interface LinearOptions {
  /** Scale each row before quantising it, for inputs where a few rows dwarf the rest. */
  unevenRows?: boolean;
  /** Take the gradient in floats, where eight bits would drop its many small entries. */
  floatGradient?: boolean;
}

/**
 * A frozen int8 layer of the base model. Its gradient passes straight through the rounding and is an int8
 * product too, so training runs at the speed of inference and fits the very network that we ship.
 */
export function packedLinear(g: Graph, x: Value, name: string, options: LinearOptions = {}): Value {
  const [weight, scale] = [g.packed(`${name}.weight`), g.packed(`${name}.scale`)];
  const bias = `${name}.bias` in g.options.pack!.entries ? [g.packed(`${name}.bias`)] : [];
  const biased = (product: Value): Value => [product, ...bias].reduce((a, b) => g.op("Add", [a, b]));
  if (g.options.device === "gpu") return biased(blockProduct(g, x, name, weight, scale));
  const product = (rows: Value): Value =>
    g.options.device === "wasm"
      ? tiledProduct(g, rows, name, weight, scale)
      : g.op("DynamicQuantizeMatMul", [rows, weight, scale]);
  const isFused = !options.unevenRows && g.options.device !== "wasm";
  const y = isFused
    ? g.op("DynamicQuantizeMatMul", [x, weight, scale, "", ...bias])
    : biased(options.unevenRows ? rowScaled(g, x, product) : product(x));
  return g.record(y, [
    x,
    (dy) => {
      const [scaled, transposed] = [g.op("Mul", [dy, scale]), g.op("Transpose", [weight], { perm: [1, 0] })];
      return options.floatGradient
        ? g.op("MatMul", [scaled, g.toFloat(transposed)])
        : rowScaled(g, scaled, (rows) => g.op("DynamicQuantizeMatMul", [rows, transposed, g.scalar(1)]));
    },
  ]);
}

function rowScaled(g: Graph, x: Value, product: (rows: Value) => Value): Value {
  const peaks = g.op("Add", [g.op("ReduceMax", [g.op("Abs", [x]), g.integers([-1])]), g.scalar(1e-20)]);
  return g.op("Mul", [product(g.op("Mul", [x, g.op("Reciprocal", [peaks])])), peaks]);
}

function tiledProduct(g: Graph, x: Value, name: string, weight: Value, scale: Value): Value {
  const [tiles, , size] = g.options.pack!.locate(`${name}.weight`).shape;
  const byTile = g.op("DynamicQuantizeMatMul", [x, weight, reshape(g, scale, [tiles, 1, size])]);
  return reshape(g, transpose(g, byTile, [1, 0, 2]), [-1, tiles * size]);
}

function blockProduct(g: Graph, x: Value, name: string, weight: Value, scale: Value): Value {
  const [K, N] = sizesOf(g, name);
  const scales = g.op("Tile", [g.op("Reshape", [scale, g.integers([N, 1])]), g.integers([1, K / GPU_BLOCK])]);
  return g.op("MatMulNBits", [x, weight, scales], { K, N, bits: 8, block_size: GPU_BLOCK });
}

/** Of a packed layer, however its bytes are arranged. */
function sizesOf({ options: { pack } }: Graph, name: string): [inputs: number, outputs: number] {
  const [outputs] = pack!.locate(`${name}.scale`).shape;
  return [pack!.locate(`${name}.weight`).length / outputs, outputs];
}

export interface Lora {
  name: string;
  rank: number;
  /** [rows, 1]: how strongly the adapter acts on each row. */
  gate?: Value;
}

/** A packed layer plus low-rank adapters (LoRA). Feeding an adapter with rank 0 switches it off. */
export function loraLinear(g: Graph, x: Value, name: string, adapters: Lora[], options?: LinearOptions): Value {
  const [inputs, outputs] = sizesOf(g, name);
  return adapters.reduce(
    (y, { name: adapter, rank, gate }) => {
      const narrow = matmul(g, x, g.parameter(`${adapter}/${name}.narrow`, [inputs, rank], 0.6 / Math.sqrt(inputs)));
      const widen = g.parameter(`${adapter}/${name}.widen`, [rank, outputs]);
      return add(g, y, matmul(g, gate ? mul(g, narrow, gate) : narrow, widen));
    },
    packedLinear(g, x, name, options),
  );
}

/** Zeros for a graph's parameter inputs, which make a LoRA do nothing. */
export const zeroParameters = (g: Graph): Weights =>
  mapValues(Object.fromEntries(g.parameters), ({ dims }) => zeros(...dims));

/** The same at rank 0, which costs nothing to run. */
export const rankZeroLoras = (g: Graph): Weights =>
  mapValues(Object.fromEntries(g.parameters), ({ dims: [inputs, outputs] }, name) =>
    zeros(name.endsWith(".widen") ? 0 : inputs, name.endsWith(".narrow") ? 0 : outputs),
  );

/** A float layer that we train from scratch. */
export function dense(g: Graph, x: Value, name: string, inputs: number, outputs: number, gain = 1): Value {
  const product = matmul(g, x, g.parameter(`${name}.weight`, [inputs, outputs], gain / Math.sqrt(inputs)));
  return addRow(g, product, g.parameter(`${name}.bias`, [1, outputs]));
}

/** q [..., rows, size], k and v [..., keys, size], bias [rows, keys]. On the GPU, "..." must be two axes. */
export function attend(g: Graph, q: Value, k: Value, v: Value, scale: number, bias?: Value): Value {
  // WebGPU lacks the fused product, and the runtime would fetch its operands back to the CPU in every layer.
  const scores =
    g.options.device === "gpu"
      ? matmul(g, mul(g, q, g.scalar(scale)), transpose(g, k, [0, 1, 3, 2]))
      : similarities(g, q, k, scale);
  return matmul(g, softmax(g, bias ? add(g, scores, bias) : scores), v);
}
