/** SigLIP's transformer. Its vision and text halves are both of this kind, and so is SmolVLM's vision tower. */
import { range } from "es-toolkit";
import { resize, type Picture } from "../../image/picture.ts";
import type { Graph, Value } from "../../onnx/graph.ts";
import { attend, loraLinear, packedLinear, type Lora } from "../../onnx/layers.ts";
import { add, gelu, layerNorm, reshape, split, transpose } from "../../onnx/ops.ts";
import { join, quantize } from "../../onnx/quantize.ts";
import { encodeSafetensors, type Safetensors, type Storable } from "../../onnx/safetensors.ts";
import { zeros, type Floats } from "../../onnx/tensor.ts";

export interface TowerConfig {
  hidden_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  layer_norm_eps: number;
}

export const configOf = <Config = TowerConfig>(pack: Safetensors): Config => JSON.parse(pack.metadata.config);

export const packedNorm = (g: Graph, x: Value, name: string): Value =>
  layerNorm(g, x, g.packed(`${name}.weight`), g.packed(`${name}.bias`), configOf(g.options.pack!).layer_norm_eps);

/** embedded [rows, width] → the same shape, after the last norm. */
export function tower(g: Graph, embedded: Value, loras: Lora[] = []): Value {
  const config = configOf(g.options.pack!);
  let x = embedded;
  for (const layer of range(config.num_hidden_layers)) {
    const qkv = loraLinear(g, packedNorm(g, x, `${layer}.layer_norm1`), `${layer}.qkv`, loras);
    x = add(g, x, loraLinear(g, selfAttention(g, qkv, config), `${layer}.out`, loras));
    const hidden = gelu(g, packedLinear(g, packedNorm(g, x, `${layer}.layer_norm2`), `${layer}.up`));
    x = add(g, x, loraLinear(g, hidden, `${layer}.down`, loras, { unevenRows: true }));
  }
  return packedNorm(g, x, "post_layernorm");
}

function selfAttention(g: Graph, qkv: Value, { hidden_size: width, num_attention_heads: heads }: TowerConfig): Value {
  // The fused operator has no gradient, and on WebGPU it gives wrong results where subgroups are small.
  if (!g.tracks(qkv) && g.options.device !== "gpu") {
    const inputs = split(g, reshape(g, qkv, [1, -1, 3 * width]), 2, [width, width, width]);
    return reshape(g, g.op("MultiHeadAttention", inputs, { num_heads: heads }), [-1, width]);
  }
  const size = width / heads;
  const byHead = transpose(g, reshape(g, qkv, [1, -1, 3 * heads, size]), [0, 2, 1, 3]);
  const [q, k, v] = split(g, byHead, 1, [heads, heads, heads]);
  return reshape(g, transpose(g, attend(g, q, k, v, size ** -0.5), [0, 2, 1, 3]), [-1, width]);
}

type Tensors = Record<string, Storable>;

/** Moves a tower's tensors, which all start with `prefix` in the hub's file, to their names in a pack. */
export class TowerPacker {
  constructor(
    private readonly source: Safetensors,
    private readonly prefix: string,
  ) {}

  read(name: string): Floats {
    return this.source.floats(`${this.prefix}.${name}`);
  }

  linear(name: string, ...parts: string[]): Tensors {
    const joined = (kind: string): Floats => join(parts.map((part) => this.read(`${part}.${kind}`)));
    return { ...quantize(name, joined("weight")), [`${name}.bias`]: joined("bias") };
  }

  norm(name: string, from = name): Tensors {
    return { [`${name}.weight`]: this.read(`${from}.weight`), [`${name}.bias`]: this.read(`${from}.bias`) };
  }

  pack(config: TowerConfig, ends: Tensors): Uint8Array<ArrayBuffer> {
    const layers = range(config.num_hidden_layers).map((layer) => {
      const from = `encoder.layers.${layer}`;
      return {
        ...this.norm(`${layer}.layer_norm1`, `${from}.layer_norm1`),
        ...this.linear(`${layer}.qkv`, ...["q", "k", "v"].map((part) => `${from}.self_attn.${part}_proj`)),
        ...this.linear(`${layer}.out`, `${from}.self_attn.out_proj`),
        ...this.norm(`${layer}.layer_norm2`, `${from}.layer_norm2`),
        ...this.linear(`${layer}.up`, `${from}.mlp.fc1`),
        ...this.linear(`${layer}.down`, `${from}.mlp.fc2`),
      };
    });
    return encodeSafetensors(Object.assign(ends, ...layers), { config: JSON.stringify(config) });
  }
}

/** A picture squeezed to a square, as [patches, 3·patch·patch] from -1 to 1. */
export function patchesOf(picture: Picture, size: number, patch: number): Floats {
  const side = size / patch;
  const { data } = resize(picture, size, size);
  const pixels = zeros(side * side, 3 * patch * patch);
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      const start = (Math.floor(y / patch) * side + Math.floor(x / patch)) * 3 * patch * patch;
      for (let channel = 0; channel < 3; channel++) {
        const within = (channel * patch + (y % patch)) * patch + (x % patch);
        pixels.data[start + within] = data[(y * size + x) * 4 + channel] / 127.5 - 1;
      }
    }
  }
  return pixels;
}
