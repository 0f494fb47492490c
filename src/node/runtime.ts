import { availableParallelism } from "node:os";
import ort from "onnxruntime-node";
import { createRuntime } from "../onnx/runtime.ts";

export const nodeRuntime = createRuntime(ort, {
  intraOpNumThreads: Number(process.env.ALTOGETHER_THREADS ?? Math.min(8, availableParallelism())),
  // Several sessions take turns, and the idle ones' spinning threads would slow the one at work.
  extra: { session: { intra_op: { allow_spinning: "0" } } },
});
