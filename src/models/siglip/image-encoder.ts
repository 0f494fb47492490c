/** SigLIP's vision half: one run of the tower, and an embedding for each of any number of boxes. */
import { range } from "es-toolkit";
import { area, cells, overlap, type Box } from "../../image/geometry.ts";
import type { Picture } from "../../image/picture.ts";
import { Graph, type Device, type Value } from "../../onnx/graph.ts";
import { attend, packedLinear } from "../../onnx/layers.ts";
import { add, gelu, reshape, split, transpose } from "../../onnx/ops.ts";
import { quantize } from "../../onnx/quantize.ts";
import type { Runtime, Session } from "../../onnx/runtime.ts";
import { Safetensors } from "../../onnx/safetensors.ts";
import { dot, floats, row, stack, type Floats } from "../../onnx/tensor.ts";
import { packFor, type ModelFiles, type PackName } from "../base/files.ts";
import { pinOf, type Bytes, type ReadHubFile } from "../base/hub.ts";
import { onCpu, type Part } from "../base/parts.ts";
import { SIGLIP } from "./spec.ts";
import { packedNorm, patchesOf, tower, TowerPacker } from "./tower.ts";

const { hidden_size: WIDTH, num_attention_heads: HEADS } = SIGLIP.tower;
const GRID = cells(SIGLIP.imageSize / SIGLIP.patchSize);

export class SiglipImageEncoder {
  private constructor(
    private readonly tower: Part<"namer">,
    private readonly head: Session,
  ) {}

  static async load(runtime: Runtime, files: ModelFiles, accelerate = onCpu): Promise<SiglipImageEncoder> {
    const pack = await packFor(files, "namer.int8");
    const head = new Graph({ pack });
    return new SiglipImageEncoder(
      accelerate("namer", await loadSiglipTower(runtime, pack)),
      await runtime(head, { embeddings: attentionPool(head, head.input("entries"), head.input("mask")) }),
    );
  }

  /** [patches, 2·width]: the keys and values that `pool` attends to. */
  async encode(picture: Picture): Promise<Floats> {
    return (await this.tower(picture)).entries;
  }

  /** [boxes, width], each of unit length. */
  async pool(entries: Floats, boxes: Box[]): Promise<Floats> {
    const mask = stack(boxes.map((box) => GRID.map((cell) => Math.log(overlap(cell, box) / area(cell) || 1e-30))));
    return (await this.head.run({ entries, mask })).embeddings;
  }

  async embed(picture: Picture, boxes: Box[]): Promise<Floats> {
    return this.pool(await this.encode(picture), boxes);
  }
}

export async function loadSiglipTower(runtime: Runtime, pack: Safetensors, device?: Device): Promise<Part<"namer">> {
  const g = new Graph({ pack, device });
  const patches = tower(g, add(g, packedLinear(g, g.input("pixels"), "embed"), g.packed("places")));
  const session = await runtime(g, { entries: packedLinear(g, patches, "head.kv") });
  return (picture) => session.run({ pixels: patchesOf(picture, SIGLIP.imageSize, SIGLIP.patchSize) });
}

/** One learned query attends to the patches. Each row of `mask` [boxes, patches] hides those outside a box. */
function attentionPool(g: Graph, entries: Value, mask: Value): Value {
  const size = WIDTH / HEADS;
  const byHead = transpose(g, reshape(g, entries, [-1, 2 * HEADS, size]), [1, 0, 2]);
  const [keys, values] = split(g, byHead, 0, [HEADS, HEADS]);
  const mixed = attend(g, g.packed("head.query"), keys, values, size ** -0.5, mask);
  const x = packedLinear(g, reshape(g, transpose(g, mixed, [1, 0, 2]), [-1, WIDTH]), "head.out");
  const hidden = gelu(g, packedLinear(g, packedNorm(g, x, "head.layernorm"), "head.up"));
  return g.op("LpNormalization", [add(g, x, packedLinear(g, hidden, "head.down", { unevenRows: true }))]);
}

export async function packSiglip(read: ReadHubFile): Promise<Record<PackName<"namer">, Bytes>> {
  const place = {
    head: await read("model.safetensors#header"),
    start: pinOf("namer", "model.safetensors#vision").start,
  };
  const packer = new TowerPacker(new Safetensors(await read("model.safetensors#vision"), place), "vision_model");
  // One matrix holds the projections of queries, keys and values. The query is the same for every picture.
  const [weight, { data: bias }] = ["weight", "bias"].map((kind) => packer.read(`head.attention.in_proj_${kind}`));
  const probe = packer.read("head.probe").data;
  const query = range(WIDTH).map((output) => dot(row(weight, output), probe) + bias[output]);
  const pack = packer.pack(SIGLIP.tower, {
    ...packer.linear("embed", "embeddings.patch_embedding"),
    places: packer.read("embeddings.position_embedding.weight"),
    ...packer.norm("post_layernorm"),
    "head.query": floats(query, [HEADS, 1, WIDTH / HEADS]),
    ...quantize("head.kv", floats(weight.data.subarray(WIDTH * WIDTH), [2 * WIDTH, WIDTH])),
    "head.kv.bias": floats(bias.subarray(WIDTH)),
    ...packer.linear("head.out", "head.attention.out_proj"),
    ...packer.norm("head.layernorm"),
    ...packer.linear("head.up", "head.mlp.fc1"),
    ...packer.linear("head.down", "head.mlp.fc2"),
  });
  return { "namer.int8": pack };
}
