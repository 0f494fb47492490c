/** One part of the models on WebGPU. It needs another build of the runtime, and ending its worker frees all that it holds. */
import { expose } from "comlink";
import * as ort from "onnxruntime-web/jspi";
import { modelFiles } from "../../browser/model-files.ts";
import { packFor, weightsOf } from "../../models/base/files.ts";
import type { PartInputs, PartName } from "../../models/base/parts.ts";
import { CAPTIONER } from "../../models/captioner.ts";
import { loadSiglipTower } from "../../models/siglip/image-encoder.ts";
import { createRuntime, fromOrt, ortSession, toOrt, type Feeds } from "../../onnx/runtime.ts";
import type { Weights } from "../../onnx/tensor.ts";

/** Decoder feeds that lack a cache go on from the step before. */
export type Messages = Omit<PartInputs, "decoder"> & { decoder: Feeds };
export type Run<Name extends PartName> = (message: Messages[Name]) => Promise<Weights>;

ort.env.wasm.wasmPaths = `${location.origin}/ort/`;
ort.env.wasm.numThreads = 1;

const WEBGPU = { executionProviders: ["webgpu"] };
const runtime = createRuntime(ort, WEBGPU);

const LOADERS: { [Name in PartName]: () => Promise<Run<Name>> } = {
  async vision() {
    const student = await weightsOf(modelFiles, "student.safetensors");
    const encoder = await CAPTIONER.loadEncoder(runtime, modelFiles, student, "gpu");
    return ({ picture, resolution }) => encoder.encode(picture, resolution);
  },
  namer: async () => loadSiglipTower(runtime, await packFor(modelFiles, "namer.int8", "gpu"), "gpu"),
  async decoder() {
    const { graph, outputs } = await CAPTIONER.gpuDecoderGraph(modelFiles);
    const options = { ...WEBGPU, preferredOutputLocation: { grown: "gpu-buffer" } } as const;
    return keepingCache(await ortSession(ort, graph, outputs, options));
  },
};

function keepingCache(session: ort.InferenceSession): Run<"decoder"> {
  let cache: ort.Tensor | undefined;
  return async (feeds) => {
    const { grown, ...outputs } = await session.run({ ...(cache && { cache }), ...toOrt(ort, feeds) });
    cache?.dispose();
    cache = grown;
    return fromOrt(outputs);
  };
}

const loaded = LOADERS[self.name as PartName]();
expose(async (message: never) => (await loaded)(message));
