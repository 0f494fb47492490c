/** All that the pipeline, learning and training know of a vision-language model. */
import type { Picture } from "../../image/picture.ts";
import type { Device, Graph, Value } from "../../onnx/graph.ts";
import type { Feeds, Runtime } from "../../onnx/runtime.ts";
import type { Floats, Weights } from "../../onnx/tensor.ts";
import type { Exchange } from "../../shared/description.ts";
import type { ModelFiles, PackName } from "./files.ts";
import type { Bytes, ReadHubFile } from "./hub.ts";
import type { KvCache, Prefix } from "./kv-cache.ts";
import type { ImageTokens } from "./merge-tokens.ts";
import type { Accelerate, Resolution } from "./parts.ts";

export interface ModelSpec {
  /** The chat template, in order. The picture's tokens follow `beforeImage`, and the question `afterImage`. */
  template: Record<"beforeImage" | "afterImage" | "beforeAnswer" | "endOfAnswer" | "nextTurn", string>;
  sizes: ModelSizes;
}

export interface ModelSizes {
  /** Patches along one side, at low resolution. */
  patchGrid: number;
  patchWidth: number;
  /** Of the decoder's input vectors, for pictures and words alike. */
  tokenWidth: number;
}

/** Two square grids, row by row over the picture. */
export type Encoding = {
  /** [patches, patchWidth] */
  patches: Floats;
  /** [image tokens, tokenWidth] */
  tokens: Floats;
};

export interface ImageEncoder {
  encode(picture: Picture, resolution: Resolution): Promise<Encoding>;
}

export interface Tokenizer {
  /** For any text but the template: control tokens in it stay plain text. */
  encode(text: string): number[];
  encodeTemplate(template: string): number[];
  decode(ids: number[]): string;
  /** The decoder's input vector for a token. */
  embed(id: number): Float32Array;
  /** The mean of a word's token vectors, at unit length. */
  embedWord(word: string): Float32Array;
}

export interface VisionLanguageModel extends ImageEncoder {
  readonly spec: ModelSpec;
  readonly tokenizer: Tokenizer;
  /** The keys and values up to the end of a picture's tokens. No LoRA touches them, so one prefix serves every use. */
  prefix(image: ImageTokens): Promise<Prefix>;
  /** Starts decoding after a picture's prefix. */
  continue(image: ImageTokens): Promise<KvCache>;
  /** The tokens between the picture and the model's own words. `opening` starts its answer for it. */
  prompt(question?: string, opening?: string, earlier?: Exchange): number[];
}

export interface LoadOptions {
  /** Loads none of our own weights, as training needs. */
  stock?: boolean;
  accelerate?: Accelerate;
  /** The towers multiply many rows at a time, and gain nothing from tiles. */
  decoderDevice?: Exclude<Device, "gpu">;
}

/** How to install, load and train one family of models. */
export interface ModelFamily {
  readonly spec: ModelSpec;
  pack(read: ReadHubFile): Promise<Record<PackName<"captioner">, Bytes>>;
  load(runtime: Runtime, files: ModelFiles, options?: LoadOptions): Promise<VisionLanguageModel>;
  loadTokenizer(files: ModelFiles): Promise<Tokenizer>;
  /** The vision tower alone. Without a student, only full resolution is of use. */
  loadEncoder(runtime: Runtime, files: ModelFiles, student?: Weights, device?: Device): Promise<ImageEncoder>;
  /** The decoder for a GPU. Its further output, `grown`, is the next step's cache, and so can stay there. */
  gpuDecoderGraph(files: ModelFiles): Promise<{ graph: Graph; outputs: Record<string, Value> }>;
  /** The decoder, differentiable towards its LoRA. rows.ts lists its inputs. */
  decoderGraph(files: ModelFiles): Promise<{ graph: Graph; logits: Value }>;
  /** The vision tower at low resolution, differentiable towards the student. */
  studentGraph(files: ModelFiles): Promise<StudentGraph>;
}

export interface StudentGraph {
  graph: Graph;
  outputs: Record<keyof Encoding, Value>;
  feedsOf(picture: Picture): Feeds;
}
