import { expose } from "comlink";
import * as ort from "onnxruntime-web/wasm";
import { createRuntime } from "../../onnx/runtime.ts";
import { Engine } from "./engine.ts";

const MAX_THREADS = 4;

ort.env.wasm.wasmPaths = `${location.origin}/ort/`;
ort.env.wasm.numThreads = crossOriginIsolated ? Math.min(MAX_THREADS, navigator.hardwareConcurrency) : 1;
expose(new Engine(createRuntime(ort)));
