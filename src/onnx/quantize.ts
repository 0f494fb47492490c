import type { Storable } from "./safetensors.ts";
import { floats, row, type Floats } from "./tensor.ts";

/** Joins tensors along their first axis. */
export function join(parts: Floats[]): Floats {
  const data = new Float32Array(parts.reduce((total, part) => total + part.data.length, 0));
  parts.reduce((offset, part) => (data.set(part.data, offset), offset + part.data.length), 0);
  return { data, dims: [parts.reduce((total, part) => total + part.dims[0], 0), ...parts[0].dims.slice(1)] };
}

/**
 * Quantises a PyTorch matrix [outputs, inputs] to int8 with a scale for each output. Only signed weights get the
 * fast dot-product instructions (VNNI) of a native runtime.
 * Linear layers are stored transposed, as matrix products need them; lookup tables are not.
 */
export function quantize(name: string, matrix: Floats, use: "linear" | "table" = "linear"): Record<string, Storable> {
  const outputs = matrix.dims[0];
  const inputs = matrix.data.length / outputs;
  const [outputStride, inputStride] = use === "linear" ? [1, outputs] : [inputs, 1];
  const data = new Int8Array(matrix.data.length);
  const scales = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const values = row(matrix, output);
    let peak = 1e-12;
    for (let input = 0; input < inputs; input++) peak = Math.max(peak, Math.abs(values[input]));
    const scale = (scales[output] = peak / 127);
    for (let input = 0; input < inputs; input++) {
      data[output * outputStride + input * inputStride] = Math.round(values[input] / scale);
    }
  }
  return {
    [`${name}.weight`]: { data, dims: use === "linear" ? [inputs, outputs] : [outputs, inputs] },
    [`${name}.scale`]: floats(scales),
  };
}
