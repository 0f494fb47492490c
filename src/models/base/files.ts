/** The names of all model files, and reading them. */
import { identity, without } from "es-toolkit";
import { arrangeForGpu } from "../../onnx/gpu-pack.ts";
import type { Device } from "../../onnx/graph.ts";
import { Safetensors } from "../../onnx/safetensors.ts";
import type { Weights } from "../../onnx/tensor.ts";
import { arrangeInTiles } from "../../onnx/tiled-pack.ts";
import { COLUMN_MODEL, OCR_MODELS, type OcrModel } from "../../shared/languages.ts";
import { modelId, type Bytes, type ModelRole } from "./hub.ts";

export const PACKS = {
  captioner: ["vision.int8", "decoder.int8", "embeddings.int8", "tokenizer.json"],
  namer: ["namer.int8"],
  rewriter: ["rewriter.int8", "rewriter-tokenizer.json"],
} as const;

/** The models that users need. Training needs one more. */
export type PackedRole = keyof typeof PACKS;
export const ROLES = Object.keys(PACKS) as PackedRole[];

/** Our own files in models/, each with the base model that it only works with. */
export const TRAINED = {
  "student.safetensors": "captioner",
  "lexicon.json": undefined,
  "labels.safetensors": "namer",
  "regions.safetensors": "captioner",
  "calibration.safetensors": "captioner",
  "planner.safetensors": "captioner",
  "caption.safetensors": "captioner",
  "appearance.safetensors": "captioner",
  "likeness.safetensors": "namer",
  "vocabulary.json": undefined,
} satisfies Record<string, ModelRole | undefined>;

export const TRAINED_NAMES = Object.keys(TRAINED) as TrainedName[];

export type OcrName = "ocr.wasm" | `ocr-${OcrModel}.gz`;
const OCR_MODEL_NAMES: OcrModel[] = [...Object.values(OCR_MODELS), COLUMN_MODEL];
export const OCR_NAMES: OcrName[] = ["ocr.wasm", ...OCR_MODEL_NAMES.map((model) => `ocr-${model}.gz` as const)];

/** Files that come with npm packages: each one's package, and its path from that package's entry point. Russian is in models/. */
export const FROM_PACKAGES: Record<string, [string, string]> = {
  "ocr.wasm": ["tesseract-wasm", "tesseract-core.wasm"],
  ...Object.fromEntries(
    without(OCR_MODEL_NAMES, "rus").map((model) => [
      `ocr-${model}.gz`,
      [`@tesseract.js-data/${model}`, `4.0.0_best_int/${model}.traineddata.gz`],
    ]),
  ),
};

export type PackName<Role extends PackedRole = PackedRole> = (typeof PACKS)[Role][number];
export type TrainedName = keyof typeof TRAINED;
export type WeightsName = Extract<TrainedName, `${string}.safetensors`>;
export type ModelFiles = (name: PackName | TrainedName | OcrName) => Promise<Bytes>;

export const roleOf = (name: string): PackedRole | undefined =>
  ROLES.find((role) => PACKS[role].some((pack) => pack === name));

export const parseJson = <Parsed>(bytes: Uint8Array): Parsed => JSON.parse(new TextDecoder().decode(bytes));

const ARRANGEMENTS = { cpu: identity<Safetensors>, wasm: arrangeInTiles, gpu: arrangeForGpu };

export async function packFor(files: ModelFiles, name: PackName, device: Device = "cpu"): Promise<Safetensors> {
  return ARRANGEMENTS[device](new Safetensors(await files(name)));
}

/** Weights that were trained on another model often have the right shapes, and would give fluent nonsense. */
export function checkBaseModel(name: string, file: Safetensors, role: ModelRole): Safetensors {
  const { baseModel = "an unknown model" } = file.metadata;
  if (baseModel === modelId(role)) return file;
  const message = `${name} was made for ${baseModel}, but models/lock.json pins ${modelId(role)}. Train it again.`;
  throw Object.assign(new Error(message), { name: "ModelMismatchError" });
}

export const trainedFile = async (files: ModelFiles, name: WeightsName): Promise<Safetensors> =>
  checkBaseModel(name, new Safetensors(await files(name)), TRAINED[name]);

export const weightsOf = async (files: ModelFiles, name: WeightsName): Promise<Weights> =>
  (await trainedFile(files, name)).weights();
