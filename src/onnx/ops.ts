/** Operations with their derivatives. An operand that needs a gradient must not be broadcast, except in `addRow`. */
import type { Graph, Value } from "./graph.ts";

const same = (gradient: Value): Value => gradient;

export function add(g: Graph, a: Value, b: Value): Value {
  return g.record(g.op("Add", [a, b]), [a, same], [b, same]);
}

/** x [rows, n] + shared [1, n] */
export function addRow(g: Graph, x: Value, shared: Value): Value {
  return g.record(g.op("Add", [x, shared]), [x, same], [shared, (dy) => sumOver(g, dy, 0)]);
}

export function mul(g: Graph, a: Value, b: Value): Value {
  return g.record(g.op("Mul", [a, b]), [a, (dy) => g.op("Mul", [dy, b])], [b, (dy) => g.op("Mul", [dy, a])]);
}

export function matmul(g: Graph, a: Value, b: Value): Value {
  return g.record(
    g.op("MatMul", [a, b]),
    [a, (dy) => g.op("FusedMatMul", [dy, b], { transB: 1 })],
    [b, (dy) => g.op("FusedMatMul", [a, dy], { transA: 1 })],
  );
}

/** scale * a bᵀ */
export function similarities(g: Graph, a: Value, b: Value, scale: number): Value {
  const alpha = { float: scale };
  return g.record(
    g.op("FusedMatMul", [a, b], { transB: 1, alpha }),
    [a, (dy) => g.op("FusedMatMul", [dy, b], { alpha })],
    [b, (dy) => g.op("FusedMatMul", [dy, a], { transA: 1, alpha })],
  );
}

export function reshape(g: Graph, x: Value, dims: number[]): Value {
  return g.record(g.op("Reshape", [x, g.integers(dims)]), [x, (dy) => g.op("Reshape", [dy, g.op("Shape", [x])])]);
}

export function transpose(g: Graph, x: Value, perm: number[]): Value {
  const inverse = perm.map((_, axis) => perm.indexOf(axis));
  return g.record(g.op("Transpose", [x], { perm }), [x, (dy) => g.op("Transpose", [dy], { perm: inverse })]);
}

export function split(g: Graph, x: Value, axis: number, sizes: number[]): Value[] {
  return g.multiOp("Split", [x, g.integers(sizes)], sizes.length, { axis }).map((part, index) => {
    const padding = [sizes.slice(0, index), sizes.slice(index + 1)].map((rest) => rest.reduce((a, b) => a + b, 0));
    return g.record(part, [x, (dy) => g.op("Pad", [dy, g.integers(padding), "", g.integers([axis])])]);
  });
}

export function concat(g: Graph, a: Value, b: Value, axis: number): Value {
  const slice = (dy: Value, first: boolean): Value => {
    const seam = g.op("Gather", [g.op("Shape", [a]), g.integers([axis])]);
    const bounds = first ? [g.integers([0]), seam] : [seam, g.integers([2 ** 31])];
    return g.op("Slice", [dy, ...bounds, g.integers([axis])]);
  };
  return g.record(g.op("Concat", [a, b], { axis }), [a, (dy) => slice(dy, true)], [b, (dy) => slice(dy, false)]);
}

/** The chosen rows of a matrix. A row may be chosen twice. */
export function gatherRows(g: Graph, x: Value, rows: Value): Value {
  return g.record(g.op("Gather", [x, rows]), [
    x,
    (dy) => {
      const count = g.op("Gather", [g.op("Shape", [x]), g.integers(0)]);
      const all = g.op("Unsqueeze", [g.op("Range", [g.integers(0), count, g.integers(1)]), g.integers([1])]);
      return g.op("MatMul", [g.toFloat(g.op("Equal", [all, rows])), dy]);
    },
  ]);
}

export function sumOver(g: Graph, x: Value, axis: number): Value {
  return g.record(g.op("ReduceSum", [x, g.integers([axis])]), [x, (dy) => g.op("Expand", [dy, g.op("Shape", [x])])]);
}

export function logSumExp(g: Graph, x: Value, axis: number): Value {
  const y = g.op("ReduceLogSumExp", [x, g.integers([axis])]);
  return g.record(y, [x, (dy) => g.op("Mul", [dy, g.op("Exp", [g.op("Sub", [x, y])])])]);
}

export function softmax(g: Graph, x: Value): Value {
  const y = g.op("Softmax", [x]);
  return g.record(y, [x, (dy) => g.op("Mul", [y, g.op("Sub", [dy, sumOver(g, g.op("Mul", [dy, y]), -1)])])]);
}

export function logSoftmax(g: Graph, x: Value, axis: number): Value {
  const y = g.op("LogSoftmax", [x], { axis });
  return g.record(y, [x, (dy) => g.op("Sub", [dy, g.op("Mul", [g.op("Exp", [y]), sumOver(g, dy, axis)])])]);
}

/** A ReLU, leaky when `slope` is over 0. */
export function relu(g: Graph, x: Value, slope = 0): Value {
  const y = g.op("LeakyRelu", [x], { alpha: { float: slope } });
  const gradient = (dy: Value): Value =>
    g.op("Mul", [dy, g.op("Max", [g.toFloat(g.op("Greater", [x, g.scalar(0)])), g.scalar(slope)])]);
  return g.record(y, [x, gradient]);
}

export function silu(g: Graph, x: Value): Value {
  const y = g.op("QuickGelu", [x], { alpha: { float: 1 } });
  return g.record(y, [x, (dy) => g.op("Mul", [dy, gatedSlope(g, x, y)])]);
}

/** The tanh form of GELU, which equals x·sigmoid(x·(a + b·x²)). */
export function gelu(g: Graph, x: Value): Value {
  const a = Math.sqrt(8 / Math.PI);
  const b = a * 0.044715;
  const y = g.op("FastGelu", [x]);
  return g.record(y, [
    x,
    (dy) => {
      const square = g.op("Mul", [x, x]);
      const line = (slope: number): Value => g.op("Add", [g.op("Mul", [square, g.scalar(slope)]), g.scalar(a)]);
      return g.op("Mul", [dy, gatedSlope(g, g.op("Mul", [x, line(b)]), g.op("Mul", [y, line(3 * b)]))]);
    },
  ]);
}

/** The slope of y = x·sigmoid(u), given u and y·u′. */
function gatedSlope(g: Graph, u: Value, chained: Value): Value {
  const gate = g.op("Sigmoid", [u]);
  return g.op("Add", [gate, g.op("Mul", [chained, g.op("Sub", [g.scalar(1), gate])])]);
}

export function rmsNorm(g: Graph, x: Value, gain: Value, epsilon: number): Value {
  const y = g.op("SimplifiedLayerNormalization", [x, gain], { epsilon: { float: epsilon } });
  return g.record(y, [x, (dy) => normGradient(g, x, g.op("Mul", [dy, gain]), epsilon)]);
}

export function layerNorm(g: Graph, x: Value, gain: Value, bias: Value, epsilon: number): Value {
  const y = g.op("LayerNormalization", [x, gain, bias], { epsilon: { float: epsilon } });
  const centred = (value: Value): Value => g.op("Sub", [value, rowMean(g, value)]);
  return g.record(y, [x, (dy) => normGradient(g, centred(x), centred(g.op("Mul", [dy, gain])), epsilon)]);
}

function normGradient(g: Graph, x: Value, dy: Value, epsilon: number): Value {
  const meanSquare = g.op("Add", [rowMean(g, g.op("Mul", [x, x])), g.scalar(epsilon)]);
  const along = g.op("Mul", [x, g.op("Div", [rowMean(g, g.op("Mul", [dy, x])), meanSquare])]);
  return g.op("Div", [g.op("Sub", [dy, along]), g.op("Sqrt", [meanSquare])]);
}

const rowMean = (g: Graph, x: Value): Value => g.op("ReduceMean", [x, g.integers([-1])]);

/** Rotary position embedding of x [1, heads, rows, size]. Its gradient is the opposite rotation. */
export function rotate(g: Graph, x: Value, positions: Value, cos: Value, sin: Value): Value {
  const y = g.op("RotaryEmbedding", [x, positions, cos, sin]);
  return g.record(y, [x, (dy) => g.op("RotaryEmbedding", [dy, positions, cos, g.op("Neg", [sin])])]);
}
