/** The heavy parts of the models, which the extension may move to a GPU. */
import type { Picture } from "../../image/picture.ts";
import type { Feeds } from "../../onnx/runtime.ts";
import type { Floats, Weights } from "../../onnx/tensor.ts";

/** "low" runs the distilled student, for regions and captions. "full" runs the stock tower, for text and questions. */
export type Resolution = "low" | "full";

export interface DecoderStep {
  /** All that rows.ts lists but the cache. */
  feeds: Feeds;
  cache: Floats;
  /** Steps with the same number share a cache, which only grows. */
  decoding: number;
}

export interface PartInputs {
  vision: { picture: Picture; resolution: Resolution };
  namer: Picture;
  decoder: DecoderStep;
}

export type PartName = keyof PartInputs;
export type Part<Name extends PartName> = (input: PartInputs[Name]) => Promise<Weights>;

/** Given a part that runs on the CPU, gives what to run in its place. */
export type Accelerate = <Name extends PartName>(name: Name, cpu: Part<Name>) => Part<Name>;

export const onCpu: Accelerate = (_, cpu) => cpu;
