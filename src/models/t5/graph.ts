/** flan-t5-small, which rewrites a correction in other words. Sentences are short, so it keeps no cache. */
import { range } from "es-toolkit";
import type { Graph, Value } from "../../onnx/graph.ts";
import { attend, packedLinear } from "../../onnx/layers.ts";
import { add, gatherRows, gelu, mul, reshape, rmsNorm, transpose } from "../../onnx/ops.ts";
import type { Safetensors } from "../../onnx/safetensors.ts";
import { ints, type Tensor } from "../../onnx/tensor.ts";

export interface RewriterConfig {
  d_kv: number;
  num_heads: number;
  num_layers: number;
  num_decoder_layers: number;
  layer_norm_epsilon: number;
  relative_attention_num_buckets: number;
  relative_attention_max_distance: number;
  decoder_start_token_id: number;
  eos_token_id: number;
}

export const rewriterConfig = (pack: Safetensors): RewriterConfig => JSON.parse(pack.metadata.config);

/** Inputs: tokens [rows] and buckets [rows, rows]. Output: memory [rows, width]. */
export function rewriterEncoder(g: Graph): { memory: Value } {
  return { memory: stackOfBlocks(g, "encoder") };
}

/** Inputs: tokens, buckets, mask [rows, rows], memory, and wanted. Output: logits [wanted, vocabulary]. */
export function rewriterDecoder(g: Graph): { logits: Value } {
  return { logits: packedLinear(g, gatherRows(g, stackOfBlocks(g, "decoder"), g.indexInput("wanted")), "lm_head") };
}

function stackOfBlocks(g: Graph, side: "encoder" | "decoder"): Value {
  const config = rewriterConfig(g.options.pack!);
  const { num_heads: heads, d_kv: size } = config;
  const norm = (x: Value, name: string): Value => rmsNorm(g, x, g.packed(`${name}.weight`), config.layer_norm_epsilon);
  const linear = (x: Value, name: string): Value => packedLinear(g, x, name, { unevenRows: true });
  const attention = (x: Value, over: Value, name: string, bias?: Value): Value => {
    const [q, k, v] = [linear(x, `${name}.q`), linear(over, `${name}.k`), linear(over, `${name}.v`)].map((part) =>
      transpose(g, reshape(g, part, [-1, heads, size]), [1, 0, 2]),
    );
    return linear(reshape(g, transpose(g, attend(g, q, k, v, 1, bias), [1, 0, 2]), [-1, heads * size]), `${name}.o`);
  };

  const table = g.packed(`${side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight`);
  const distances = transpose(g, gatherRows(g, table, g.indexInput("buckets")), [2, 0, 1]);
  const bias = side === "decoder" ? add(g, distances, g.input("mask")) : distances;
  let x = embed(g, g.indexInput("tokens"));
  for (const block of range(side === "decoder" ? config.num_decoder_layers : config.num_layers)) {
    const at = `${side}.block.${block}.layer`;
    const normed = norm(x, `${at}.0.layer_norm`);
    x = add(g, x, attention(normed, normed, `${at}.0.SelfAttention`, bias));
    if (side === "decoder") {
      x = add(g, x, attention(norm(x, `${at}.1.layer_norm`), g.input("memory"), `${at}.1.EncDecAttention`));
    }
    const mlp = `${at}.${side === "decoder" ? 2 : 1}`;
    const [gate, up] = [0, 1].map((i) => linear(norm(x, `${mlp}.layer_norm`), `${mlp}.DenseReluDense.wi_${i}`));
    x = add(g, x, linear(mul(g, gelu(g, gate), up), `${mlp}.DenseReluDense.wo`));
  }
  return norm(x, `${side}.final_layer_norm`);
}

function embed(g: Graph, tokens: Value): Value {
  const levels = g.toFloat(gatherRows(g, g.packed("shared.weight"), tokens));
  return mul(g, levels, reshape(g, gatherRows(g, g.packed("shared.scale"), tokens), [-1, 1]));
}

/** T5's relative positions: exact when near, logarithmic when far. The encoder tells left from right. */
export function buckets(length: number, config: RewriterConfig, side: "encoder" | "decoder"): Tensor {
  const count = config.relative_attention_num_buckets / (side === "encoder" ? 2 : 1);
  const exact = count / 2;
  const bucket = (query: number, key: number): number => {
    const distance = Math.abs(query - key);
    const far = Math.log(distance / exact) / Math.log(config.relative_attention_max_distance / exact);
    const index = distance < exact ? distance : Math.min(count - 1, exact + Math.floor(far * exact));
    return index + (side === "encoder" && key > query ? count : 0);
  };
  return ints(
    range(length).flatMap((query) => range(length).map((key) => bucket(query, key))),
    [length, length],
  );
}
