/** SigLIP's text half. Only training runs it, since the labels' embeddings are shipped. */
import { Tokenizer as HubTokenizer } from "@huggingface/tokenizers";
import { range } from "es-toolkit";
import { Graph } from "../../onnx/graph.ts";
import { packedLinear } from "../../onnx/layers.ts";
import { add, gatherRows } from "../../onnx/ops.ts";
import type { Runtime } from "../../onnx/runtime.ts";
import { Safetensors } from "../../onnx/safetensors.ts";
import { ints, unit } from "../../onnx/tensor.ts";
import { parseJson } from "../base/files.ts";
import { pinOf, type ReadHubFile } from "../base/hub.ts";
import { SIGLIP } from "./spec.ts";
import { tower, TowerPacker } from "./tower.ts";

/** Gives a function from a text to its embedding, of unit length. */
export async function loadTextEncoder(
  runtime: Runtime,
  read: ReadHubFile,
): Promise<(text: string) => Promise<Float32Array>> {
  const tokenizer = new HubTokenizer(parseJson(await read("tokenizer.json")), {});
  const place = {
    head: await read("model.safetensors#header"),
    start: pinOf("textEncoder", "model.safetensors#text").start,
  };
  const packer = new TowerPacker(new Safetensors(await read("model.safetensors#text"), place), "text_model");
  const pack = packer.pack(SIGLIP.tower, {
    tokens: packer.read("embeddings.token_embedding.weight"),
    places: packer.read("embeddings.position_embedding.weight"),
    ...packer.norm("post_layernorm", "final_layer_norm"),
    ...packer.linear("head", "head"),
  });
  const g = new Graph({ pack: new Safetensors(pack) });
  const states = tower(g, add(g, gatherRows(g, g.packed("tokens"), g.indexInput("ids")), g.packed("places")));
  const session = await runtime(g, { embedding: packedLinear(g, gatherRows(g, states, g.integers([-1])), "head") });
  return async (text) => {
    const { ids } = tokenizer.encode(text);
    const padded = range(SIGLIP.textLength).map((index) => ids[index] ?? SIGLIP.padToken);
    return unit((await session.run({ ids: ints(padded) })).embedding.data);
  };
}
