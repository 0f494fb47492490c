/** The vision tower on WebGPU. It has a worker of its own because it needs another build of the runtime. */
import { expose } from "comlink";
import * as ort from "onnxruntime-web/jspi";
import { modelFiles } from "../../browser/model-files.ts";
import { weightsOf } from "../../models/packs.ts";
import { SmolVlmEncoder, type ImageEncoder } from "../../models/smolvlm/encoder.ts";
import { createRuntime } from "../../onnx/runtime.ts";
import { Safetensors } from "../../onnx/safetensors.ts";

ort.env.wasm.wasmPaths = `${location.origin}/ort/`;
ort.env.wasm.numThreads = 1;

async function load(): Promise<SmolVlmEncoder> {
  const student = await weightsOf(modelFiles, "student.safetensors");
  const pack = new Safetensors(await modelFiles("vision.int8"));
  return SmolVlmEncoder.load(createRuntime(ort, { executionProviders: ["webgpu"] }), pack, student, "gpu");
}

const encoder = load();
expose({
  glance: async (picture) => (await encoder).glance(picture),
  study: async (picture) => (await encoder).study(picture),
} satisfies ImageEncoder);
