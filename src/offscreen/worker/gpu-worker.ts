/** The vision tower on WebGPU. It has a worker of its own because it needs another build of the runtime. */
import { expose } from "comlink";
import * as ort from "onnxruntime-web/jspi";
import { modelFiles } from "../../browser/model-files.ts";
import { weightsOf } from "../../models/base/files.ts";
import type { ImageEncoder } from "../../models/base/vision-language.ts";
import { CAPTIONER } from "../../models/captioner.ts";
import { createRuntime } from "../../onnx/runtime.ts";

ort.env.wasm.wasmPaths = `${location.origin}/ort/`;
ort.env.wasm.numThreads = 1;

async function load(): Promise<ImageEncoder> {
  const student = await weightsOf(modelFiles, "student.safetensors");
  return CAPTIONER.loadEncoder(createRuntime(ort, { executionProviders: ["webgpu"] }), modelFiles, student, "gpu");
}

const encoder = load();
expose({
  encode: async (picture, resolution) => (await encoder).encode(picture, resolution),
} satisfies ImageEncoder);
