/** Whether a GPU's outputs can be trusted. */
import { dot, type Weights } from "../../onnx/tensor.ts";
import type { RunKind } from "./run-kind.ts";

/** The CPU rounds activations to eight bits and the GPU does not. Each bar allows at least twice the gap that this leaves. */
const MIN_COSINE: Record<RunKind, number> = {
  "vision low": 0.99,
  "vision full": 0.95,
  namer: 0.95,
  "few rows": 0.98,
  "many rows": 0.97,
};

export const cosine = (a: Float32Array, b: Float32Array): number => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

export const agrees = (kind: RunKind, outputs: Weights, expected: Weights): boolean =>
  Object.entries(expected).every(([name, { data }]) => cosine(outputs[name].data, data) >= MIN_COSINE[kind]);

/** A lost device that neither fails nor hangs gives zeros. */
export const isSound = (outputs: Weights): boolean =>
  Object.values(outputs).every(({ data }) => {
    const square = dot(data, data);
    return square > 0 && Number.isFinite(square);
  });
