/** SmolVLM's language model (Llama), with the region pointer and its LoRA. */
import { range } from "es-toolkit";
import type { Graph, Value } from "../../onnx/graph.ts";
import { attend, loraLinear, packedLinear, type Lora } from "../../onnx/layers.ts";
import {
  add,
  concat,
  gatherRows,
  matmul,
  mul,
  reshape,
  rmsNorm,
  rotate,
  silu,
  split,
  transpose,
} from "../../onnx/ops.ts";
import { join, quantize } from "../../onnx/quantize.ts";
import { encodeSafetensors, type Safetensors } from "../../onnx/safetensors.ts";
import { floats, type Floats } from "../../onnx/tensor.ts";
import { CUE_WIDTH } from "../base/rows.ts";

export interface DecoderConfig {
  hidden_size: number;
  intermediate_size: number;
  head_dim: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  rms_norm_eps: number;
  rope_theta: number;
}

const MAX_POSITIONS = 1024;
const FEATURE_RANK = 16;

export const decoderConfig = (pack: Safetensors): DecoderConfig => JSON.parse(pack.metadata.config);

/** ../base/rows.ts lists the inputs and outputs. */
export function decoder(g: Graph): Record<"logits" | "hidden" | "entries", Value> {
  const config = decoderConfig(g.options.pack!);
  const { hidden_size: width, intermediate_size: inner, num_hidden_layers: layers } = config;
  const norm = (x: Value, name: string): Value => rmsNorm(g, x, g.packed(name), config.rms_norm_eps);
  const caption: Lora = { name: "caption", rank: 8, gate: g.input("captionGate") };
  const attention = cachedAttention(g, config);

  let x = add(g, g.input("embedded"), pointer(g, width));
  for (const layer of range(layers)) {
    const qkv = loraLinear(g, norm(x, `${layer}.attention_norm`), `${layer}.qkv`, [caption]);
    x = add(g, x, loraLinear(g, attention.at(layer, qkv), `${layer}.out`, [caption]));
    const [gate, up] = split(g, packedLinear(g, norm(x, `${layer}.mlp_norm`), `${layer}.gate_up`), 1, [inner, inner]);
    x = add(g, x, loraLinear(g, mul(g, silu(g, gate), up), `${layer}.down`, [caption], { unevenRows: true }));
  }
  const hidden = norm(gatherRows(g, x, g.indexInput("wanted")), "norm");
  return { logits: packedLinear(g, hidden, "head", { floatGradient: true }), hidden, entries: attention.entries() };
}

export const grownCache = (g: Graph, entries: Value): Value =>
  concat(g, g.input("cache"), g.op("Squeeze", [entries, g.integers([0])]), 0);

function pointer(g: Graph, width: number): Value {
  const cues = matmul(g, g.input("cues"), g.parameter("caption/cues", [CUE_WIDTH, width], 0.02));
  const narrow = matmul(g, g.input("features"), g.parameter("caption/features.narrow", [width, FEATURE_RANK], 0.3));
  return add(g, cues, matmul(g, narrow, g.parameter("caption/features.widen", [FEATURE_RANK, width])));
}

function cachedAttention(g: Graph, config: DecoderConfig): { at(layer: number, qkv: Value): Value; entries(): Value } {
  const { num_attention_heads: heads, num_key_value_heads: shared, head_dim: size } = config;
  const positions = g.indexInput("positions");
  const [cos, sin] = [Math.cos, Math.sin].map((wave) => {
    const angles = range((MAX_POSITIONS * size) / 2).map(
      (index) => Math.floor((2 * index) / size) / config.rope_theta ** (((2 * index) % size) / size),
    );
    return g.constant(floats(angles.map(wave), [MAX_POSITIONS, size / 2]));
  });
  // Query heads that share a key head are stacked as rows, so keys and values need no repeating.
  const mask = g.op("Tile", [g.input("mask"), g.integers([heads / shared, 1])]);
  const byHead = g.op("Unsqueeze", [transpose(g, g.input("cache"), [1, 0, 2]), g.integers([0])]);
  // One split would have more outputs than a shader may.
  const cached = range(2 * config.num_hidden_layers).map((slot) =>
    g.op("Slice", [byHead, g.integers([slot * shared]), g.integers([(slot + 1) * shared]), g.integers([1])]),
  );
  const fresh: Value[] = [];
  return {
    at(layer, qkv) {
      const all = transpose(g, reshape(g, qkv, [1, -1, heads + 2 * shared, size]), [0, 2, 1, 3]);
      const [qk, v] = split(g, all, 1, [heads + shared, shared]);
      const [q, k] = split(g, rotate(g, qk, positions, cos, sin), 1, [heads, shared]);
      fresh.push(k, v);
      const [keys, values] = [concat(g, cached[2 * layer], k, 2), concat(g, cached[2 * layer + 1], v, 2)];
      const mixed = attend(g, reshape(g, q, [1, shared, -1, size]), keys, values, size ** -0.5, mask);
      return reshape(g, transpose(g, reshape(g, mixed, [heads, -1, size]), [1, 0, 2]), [-1, heads * size]);
    },
    entries: () => g.op("Transpose", [g.op("Concat", fresh, { axis: 1 })], { perm: [0, 2, 1, 3] }),
  };
}

export function packDecoder(source: Safetensors, config: DecoderConfig): Uint8Array<ArrayBuffer> {
  const layers = range(config.num_hidden_layers).map((layer) => {
    const read = (...parts: string[]): Floats =>
      join(parts.map((part) => source.floats(`model.text_model.layers.${layer}.${part}.weight`)));
    return {
      [`${layer}.attention_norm`]: read("input_layernorm"),
      ...quantize(`${layer}.qkv`, read("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")),
      ...quantize(`${layer}.out`, read("self_attn.o_proj")),
      [`${layer}.mlp_norm`]: read("post_attention_layernorm"),
      ...quantize(`${layer}.gate_up`, read("mlp.gate_proj", "mlp.up_proj")),
      ...quantize(`${layer}.down`, read("mlp.down_proj")),
    };
  });
  const ends = {
    norm: source.floats("model.text_model.norm.weight"),
    ...quantize("head", source.floats("lm_head.weight")),
  };
  return encodeSafetensors(Object.assign(ends, ...layers), { config: JSON.stringify(config) });
}
