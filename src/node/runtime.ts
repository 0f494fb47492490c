import { once } from "es-toolkit";
import { availableParallelism } from "node:os";
import { Graph } from "../onnx/graph.ts";
import { packedLinear } from "../onnx/layers.ts";
import { quantize } from "../onnx/quantize.ts";
import { createRuntime, type Runtime } from "../onnx/runtime.ts";
import { encodeSafetensors, Safetensors } from "../onnx/safetensors.ts";
import { floats } from "../onnx/tensor.ts";
import { loadOnnxRuntime } from "./onnxruntime.ts";

/** `unsigned` has the runtime turn int8 weights into uint8, which gives the same products at half the speed. */
export const runtimeWith = ({ unsigned }: { unsigned: boolean }): Runtime =>
  createRuntime(loadOnnxRuntime(), {
    intraOpNumThreads: Number(process.env.ALTOGETHER_THREADS ?? Math.min(8, availableParallelism())),
    // Several sessions take turns, and the idle ones' spinning threads would slow the one at work.
    extra: { session: { intra_op: { allow_spinning: "0" }, x64quantprecision: String(Number(unsigned)) } },
  });

/** An x86 processor without VNNI sums pairs of signed products in 16 bits, which the largest values overflow. */
async function overflows(runtime: Runtime): Promise<boolean> {
  const size = 64;
  const ones = floats(new Float32Array(size * size).fill(1), [size, size]);
  const graph = new Graph({ pack: new Safetensors(encodeSafetensors(quantize("ones", ones))) });
  const session = await runtime(graph, { sums: packedLinear(graph, graph.input("ones"), "ones") });
  const { sums } = await session.run({ ones }).finally(session.release);
  return sums.data.some((sum) => Math.abs(sum - size) > 0.5);
}

const chosen = once(async () => runtimeWith({ unsigned: await overflows(runtimeWith({ unsigned: false })) }));

export const nodeRuntime: Runtime = async (graph, outputs) => (await chosen())(graph, outputs);
