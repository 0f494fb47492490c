/** SmolVLM's vision tower (SigLIP) and its projection to the decoder's image tokens. */
import { range } from "es-toolkit";
import type { Graph, Value } from "../../onnx/graph.ts";
import { attend, loraLinear, packedLinear, type Lora } from "../../onnx/layers.ts";
import { add, gatherRows, gelu, layerNorm, reshape, split, transpose } from "../../onnx/ops.ts";
import { join, quantize } from "../../onnx/quantize.ts";
import { encodeSafetensors, toBfloat16, type Safetensors, type Storable } from "../../onnx/safetensors.ts";
import type { Floats } from "../../onnx/tensor.ts";

export interface VisionConfig {
  hidden_size: number;
  image_size: number;
  patch_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  layer_norm_eps: number;
  scale_factor: number;
}

/** Distilled so that a small picture gives the tokens that the stock tower gives at full size. */
const STUDENT: Lora = { name: "student", rank: 16 };

export const visionConfig = (pack: Safetensors): VisionConfig => JSON.parse(pack.metadata.config);

/**
 * Inputs: pixels [patches, 3·16·16], places [patches, width] (position embeddings), and shuffle, which lists the
 * patches that make up each token. Outputs: patches [patches, width] and tokens [64, decoder width].
 */
export function vision(g: Graph): { patches: Value; tokens: Value } {
  const config = visionConfig(g.options.pack!);
  const width = config.hidden_size;
  const norm = (x: Value, name: string): Value =>
    layerNorm(g, x, g.packed(`${name}.weight`), g.packed(`${name}.bias`), config.layer_norm_eps);

  let x = add(g, loraLinear(g, g.input("pixels"), "embed", [STUDENT]), g.input("places"));
  for (const layer of range(config.num_hidden_layers)) {
    const qkv = loraLinear(g, norm(x, `${layer}.layer_norm1`), `${layer}.qkv`, [STUDENT]);
    x = add(g, x, loraLinear(g, selfAttention(g, qkv, config), `${layer}.out`, [STUDENT]));
    const hidden = gelu(g, packedLinear(g, norm(x, `${layer}.layer_norm2`), `${layer}.up`));
    x = add(g, x, loraLinear(g, hidden, `${layer}.down`, [STUDENT], { unevenRows: true }));
  }
  const patches = norm(x, "post_layernorm");
  const blocks = reshape(g, gatherRows(g, patches, g.indexInput("shuffle")), [-1, width * config.scale_factor ** 2]);
  return { patches, tokens: loraLinear(g, blocks, "project", [STUDENT], { unevenRows: true }) };
}

function selfAttention(g: Graph, qkv: Value, { hidden_size: width, num_attention_heads: heads }: VisionConfig): Value {
  // The fused operator has no gradient, and on WebGPU it gives wrong results where subgroups are small.
  if (!g.tracks(qkv) && g.options.device !== "gpu") {
    const inputs = split(g, reshape(g, qkv, [1, -1, 3 * width]), 2, [width, width, width]);
    return reshape(g, g.op("MultiHeadAttention", inputs, { num_heads: heads }), [-1, width]);
  }
  const size = width / heads;
  const [q, k, v] = split(g, transpose(g, reshape(g, qkv, [-1, 3 * heads, size]), [1, 0, 2]), 0, [heads, heads, heads]);
  return reshape(g, transpose(g, attend(g, q, k, v, size ** -0.5), [1, 0, 2]), [-1, width]);
}

export function packVision(source: Safetensors, config: VisionConfig): Uint8Array<ArrayBuffer> {
  const read = (name: string): Floats => source.floats(`model.vision_model.${name}`);
  const linear = (name: string, ...parts: string[]): Record<string, Storable> => ({
    ...quantize(name, join(parts.map((part) => read(`${part}.weight`)))),
    [`${name}.bias`]: join(parts.map((part) => read(`${part}.bias`))),
  });
  const norm = (name: string, from: string): Record<string, Storable> => ({
    [`${name}.weight`]: read(`${from}.weight`),
    [`${name}.bias`]: read(`${from}.bias`),
  });
  const layers = range(config.num_hidden_layers).map((layer) => {
    const from = `encoder.layers.${layer}`;
    return {
      ...norm(`${layer}.layer_norm1`, `${from}.layer_norm1`),
      ...linear(`${layer}.qkv`, ...["q", "k", "v"].map((part) => `${from}.self_attn.${part}_proj`)),
      ...linear(`${layer}.out`, `${from}.self_attn.out_proj`),
      ...norm(`${layer}.layer_norm2`, `${from}.layer_norm2`),
      ...linear(`${layer}.up`, `${from}.mlp.fc1`),
      ...linear(`${layer}.down`, `${from}.mlp.fc2`),
    };
  });
  const ends = {
    ...linear("embed", "embeddings.patch_embedding"),
    places: toBfloat16(read("embeddings.position_embedding.weight")),
    ...norm("post_layernorm", "post_layernorm"),
    ...quantize("project", source.floats("model.connector.modality_projection.proj.weight")),
  };
  return encodeSafetensors(Object.assign(ends, ...layers), { config: JSON.stringify(config) });
}
