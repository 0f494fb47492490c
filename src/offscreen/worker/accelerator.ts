/** Moves the vision tower to the GPU once it has shown, on a real picture, that it is right and faster there. */
import { Mutex, withTimeout } from "es-toolkit";
import type { Picture } from "../../image/picture.ts";
import type { Encoding, ImageEncoder, Resolution } from "../../models/base/vision-language.ts";
import { dot, unit } from "../../onnx/tensor.ts";

export interface Gpu extends ImageEncoder {
  close(): void;
}

/** The CPU rounds activations to eight bits and the GPU does not, which alone brings the cosine down to about 0.999. */
export const MIN_AGREEMENT = 0.99;
const TRIAL_MS = 60_000;
const RUN_MS = 10_000;

export const agreement = (a: Encoding, b: Encoding): number => dot(unit(a.tokens.data), unit(b.tokens.data));

export class Accelerator implements ImageEncoder {
  /** Settles when the GPU has been taken on or turned down. */
  trial?: Promise<void>;
  private gpu?: Gpu;

  constructor(
    private readonly cpu: ImageEncoder,
    private readonly openGpu: () => Promise<Gpu | undefined>,
  ) {}

  async encode(picture: Picture, resolution: Resolution): Promise<Encoding> {
    const start = performance.now();
    const encoding = await this.run(picture, resolution);
    if (resolution === "low") this.trial ??= this.tryGpu(picture, encoding, performance.now() - start);
    return encoding;
  }

  private async run(picture: Picture, resolution: Resolution): Promise<Encoding> {
    const { gpu } = this;
    if (!gpu) return this.cpu.encode(picture, resolution);
    // A lost device fails, hangs or gives nothing but zeros.
    const encoding = await withTimeout(() => gpu.encode(picture, resolution), RUN_MS).catch(() => undefined);
    if (encoding && dot(encoding.tokens.data, encoding.tokens.data) > 0) return encoding;
    gpu.close();
    this.gpu = undefined;
    return this.cpu.encode(picture, resolution);
  }

  private async tryGpu(picture: Picture, expected: Encoding, cpuMs: number): Promise<void> {
    const gpu = await this.openGpu().then(
      (opened) => opened && oneAtATime(opened),
      () => undefined,
    );
    if (!gpu) return;
    const passes = async (): Promise<boolean> => {
      // The first run compiles the shaders, so the second is the one timed.
      if (!(agreement(await gpu.encode(picture, "low"), expected) >= MIN_AGREEMENT)) return false;
      const start = performance.now();
      await gpu.encode(picture, "low");
      return performance.now() - start < 0.7 * cpuMs;
    };
    if (await withTimeout(passes, TRIAL_MS).catch(() => false)) this.gpu = gpu;
    else gpu.close();
  }
}

/** Learning and describing both encode, and the WebGPU provider forbids runs that overlap. */
function oneAtATime(gpu: Gpu): Gpu {
  const mutex = new Mutex();
  return {
    close: () => gpu.close(),
    async encode(picture, resolution) {
      await mutex.acquire();
      return gpu.encode(picture, resolution).finally(() => mutex.release());
    },
  };
}
