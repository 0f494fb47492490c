/** SmolVLM's vision tower, and its projection to the decoder's image tokens. */
import type { Graph, Value } from "../../onnx/graph.ts";
import { loraLinear, type Lora } from "../../onnx/layers.ts";
import { add, gatherRows, reshape } from "../../onnx/ops.ts";
import { quantize } from "../../onnx/quantize.ts";
import { toBfloat16, type Safetensors } from "../../onnx/safetensors.ts";
import { configOf, tower, TowerPacker, type TowerConfig } from "../siglip/tower.ts";

export interface VisionConfig extends TowerConfig {
  image_size: number;
  patch_size: number;
  scale_factor: number;
}

/** Distilled so that a small picture gives the tokens that the stock tower gives at full size. */
const STUDENT: Lora = { name: "student", rank: 16 };

/**
 * Inputs: pixels [patches, 3·16·16], places [patches, width] (position embeddings), and shuffle, which lists the
 * patches that make up each token. Outputs: patches [patches, width] and tokens [64, decoder width].
 */
export function vision(g: Graph): { patches: Value; tokens: Value } {
  const { hidden_size: width, scale_factor: block } = configOf<VisionConfig>(g.options.pack!);
  const patches = tower(g, add(g, loraLinear(g, g.input("pixels"), "embed", [STUDENT]), g.input("places")), [STUDENT]);
  const blocks = reshape(g, gatherRows(g, patches, g.indexInput("shuffle")), [-1, width * block ** 2]);
  return { patches, tokens: loraLinear(g, blocks, "project", [STUDENT], { unevenRows: true }) };
}

export function packVision(source: Safetensors, config: VisionConfig): Uint8Array<ArrayBuffer> {
  const packer = new TowerPacker(source, "model.vision_model");
  return packer.pack(config, {
    ...packer.linear("embed", "embeddings.patch_embedding"),
    places: toBfloat16(packer.read("embeddings.position_embedding.weight")),
    ...packer.norm("post_layernorm"),
    ...quantize("project", source.floats("model.connector.modality_projection.proj.weight")),
  });
}
