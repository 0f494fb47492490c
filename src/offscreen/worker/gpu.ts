/** The engine's side of the GPU's workers. */
import { wrap } from "comlink";
import { Mutex } from "es-toolkit";
import type { Part, PartName } from "../../models/base/parts.ts";
import type { Weights } from "../../onnx/tensor.ts";
import type { Run } from "./gpu-worker.ts";

export interface Gpu<Name extends PartName> {
  run: Part<Name>;
  close(): void;
}

/** The CPU keeps its copy of each part to fall back on, and most GPUs share the machine's memory. */
const DECODER_GIGABYTES = 8;

const CALLERS: { [Name in PartName]: (run: Run<Name>) => Part<Name> } = {
  vision: (run) => run,
  namer: (run) => run,
  decoder: sendingCacheOnce,
};

/** Nothing where memory is short, or the only adapter is a software one, which is slower than WebAssembly. */
export async function openGpu<Name extends PartName>(name: Name): Promise<Gpu<Name> | undefined> {
  const { deviceMemory = Infinity } = navigator as { deviceMemory?: number };
  if (name === "decoder" && deviceMemory < DECODER_GIGABYTES) return undefined;
  const adapter = await navigator.gpu?.requestAdapter();
  return adapter && !adapter.info.isFallbackAdapter ? startGpuWorker(name) : undefined;
}

export function startGpuWorker<Name extends PartName>(name: Name): Gpu<Name> {
  const worker = new Worker("/gpu-worker.js", { type: "module", name });
  // An error left unhandled would pass on to the engine's worker, whose host would take that for dead.
  worker.onerror = (event) => event.preventDefault();
  const call = CALLERS[name](wrap<(message: unknown) => Weights>(worker));
  // Learning and describing share the models, and the WebGPU provider forbids runs that overlap.
  const mutex = new Mutex();
  return {
    async run(input) {
      await mutex.acquire();
      return call(input).finally(() => mutex.release());
    },
    close: () => worker.terminate(),
  };
}

/** The GPU holds the cache of its last step, so one is sent only when a decoding starts or takes over from another. */
function sendingCacheOnce(run: Run<"decoder">): Part<"decoder"> {
  let held: { decoding: number; rows: number } | undefined;
  return ({ feeds, cache, decoding }) => {
    const [rows] = cache.dims;
    const isHeld = held?.decoding === decoding && held.rows === rows;
    held = { decoding, rows: rows + feeds.embedded.dims[0] };
    return run(isHeld ? feeds : { ...feeds, cache });
  };
}
