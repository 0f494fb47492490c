import { wrap } from "comlink";
import type { ImageEncoder } from "../../models/base/vision-language.ts";
import type { Gpu } from "./accelerator.ts";

/** Nothing where the only adapter is a software one, which is slower than WebAssembly. */
export async function openGpu(): Promise<Gpu | undefined> {
  const adapter = await navigator.gpu?.requestAdapter();
  return adapter && !adapter.info.isFallbackAdapter ? startGpuWorker() : undefined;
}

export function startGpuWorker(): Gpu {
  const worker = new Worker("/gpu-worker.js", { type: "module" });
  const encoder = wrap<ImageEncoder>(worker);
  return {
    encode: (picture, resolution) => encoder.encode(picture, resolution),
    close: () => worker.terminate(),
  };
}
