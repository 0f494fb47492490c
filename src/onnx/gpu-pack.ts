import type { Safetensors } from "./safetensors.ts";

/** WebGPU's fast products want this many weights to a scale. */
export const GPU_BLOCK = 32;
const ZERO_POINT = 128;

/**
 * Rewrites a pack's linear layers in place, from signed [inputs, outputs] to unsigned [outputs, blocks, GPU_BLOCK].
 * The runtime then sends them straight to the GPU. If a graph did this, the runtime would fold it in floats, in
 * WebAssembly's memory, which never shrinks.
 */
export function arrangeForGpu(pack: Safetensors): Safetensors {
  for (const [name, entry] of Object.entries(pack.entries)) {
    if (entry.dtype !== "I8") continue;
    const [inputs, outputs] = entry.shape;
    const target = pack.raw(name);
    const source = target.slice();
    // A block at a time, so that both reading and writing stay in the processor's cache.
    for (let start = 0; start < inputs; start += GPU_BLOCK) {
      for (let output = 0; output < outputs; output++) {
        for (let input = start; input < start + GPU_BLOCK; input++) {
          target[output * inputs + input] = source[input * outputs + output] + ZERO_POINT;
        }
      }
    }
    pack.entries[name] = { ...entry, dtype: "U8", shape: [outputs, inputs / GPU_BLOCK, GPU_BLOCK] };
  }
  return pack;
}
