/** Turns the hub's files into the int8 packs that the graphs read. */
import lock from "../../models/lock.json" with { type: "json" };
import { quantize } from "../onnx/quantize.ts";
import { encodeSafetensors, Safetensors } from "../onnx/safetensors.ts";
import type { Weights } from "../onnx/tensor.ts";
import type { Bytes, FileStore, HubFile, ModelRole, Source } from "./base/hub.ts";
import { packDecoder } from "./smolvlm/decoder-graph.ts";
import { packVision } from "./smolvlm/vision-graph.ts";
import { packRewriter } from "./t5/graph.ts";

/** Raise this when a pack's layout changes, so that cached packs are built again. */
const LAYOUT = 2;

export const PACKS = {
  captioner: ["vision.int8", "decoder.int8", "embeddings.int8", "tokenizer.json"],
  rewriter: ["rewriter.int8", "rewriter-tokenizer.json"],
} as const;

export const ROLES = Object.keys(PACKS) as ModelRole[];

export const TRAINED = [
  "student.safetensors",
  "lexicon.json",
  "regions.safetensors",
  "planner.safetensors",
  "caption.safetensors",
  "appearance.safetensors",
  "anchors.safetensors",
  "vocabulary.json",
] as const;

/** Files that come with npm packages: each one's package, and its path from that package's entry point. */
export const FROM_PACKAGES = {
  "ocr.wasm": ["tesseract-wasm", "tesseract-core.wasm"],
  "ocr-english.gz": ["@tesseract.js-data/eng", "4.0.0_best_int/eng.traineddata.gz"],
} as const;

export type PackagedName = keyof typeof FROM_PACKAGES;
export type PackName<Role extends ModelRole = ModelRole> = (typeof PACKS)[Role][number];
export type TrainedName = (typeof TRAINED)[number];
export type ModelFiles = (name: PackName | TrainedName | PackagedName) => Promise<Bytes>;

export const roleOf = (name: string): ModelRole | undefined =>
  ROLES.find((role) => PACKS[role].some((pack) => pack === name));

export const storedName = (name: PackName): string => `${lock[roleOf(name)!].revision.slice(0, 8)}-${LAYOUT}-${name}`;

export const parseJson = <Parsed>(bytes: Uint8Array): Parsed => JSON.parse(new TextDecoder().decode(bytes));

export const weightsOf = async (files: ModelFiles, name: TrainedName): Promise<Weights> =>
  new Safetensors(await files(name)).weights();

export async function isInstalled(role: ModelRole, store: FileStore): Promise<boolean> {
  return (await Promise.all(PACKS[role].map((name) => store.has(storedName(name))))).every(Boolean);
}

export async function install(role: ModelRole, source: Source, store: FileStore): Promise<void> {
  const packs = await { captioner, rewriter }[role]((file) => source(role, file));
  for (const [name, bytes] of Object.entries(packs)) await store.put(storedName(name as PackName), bytes);
}

type Read = (file: HubFile) => Promise<Bytes>;

async function captioner(read: Read): Promise<Record<PackName<"captioner">, Bytes>> {
  const config = JSON.parse(new TextDecoder().decode(await read("config.json")));
  const tokenizer = await read("tokenizer.json");
  const weights = new Safetensors(await read("model.safetensors"));
  const embeddings = weights.floats("model.text_model.embed_tokens.weight");
  return {
    "vision.int8": packVision(weights, { ...config.vision_config, scale_factor: config.scale_factor }),
    "decoder.int8": packDecoder(weights, config.text_config),
    "embeddings.int8": encodeSafetensors(quantize("embeddings", embeddings, "table")),
    "tokenizer.json": tokenizer,
  };
}

async function rewriter(read: Read): Promise<Record<PackName<"rewriter">, Bytes>> {
  const config = await read("config.json");
  return {
    "rewriter-tokenizer.json": await read("tokenizer.json"),
    "rewriter.int8": packRewriter(new Safetensors(await read("model.safetensors")), parseJson(config)),
  };
}
