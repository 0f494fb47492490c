import { quantize } from "../../onnx/quantize.ts";
import { encodeSafetensors, Safetensors, type Storable } from "../../onnx/safetensors.ts";
import { parseJson, type PackName } from "../base/files.ts";
import type { Bytes, ReadHubFile } from "../base/hub.ts";
import type { RewriterConfig } from "./graph.ts";

export async function packT5(read: ReadHubFile): Promise<Record<PackName<"rewriter">, Bytes>> {
  const config = await read("config.json");
  return {
    "rewriter-tokenizer.json": await read("tokenizer.json"),
    "rewriter.int8": packWeights(new Safetensors(await read("model.safetensors")), parseJson(config)),
  };
}

function packWeights(source: Safetensors, config: RewriterConfig): Uint8Array<ArrayBuffer> {
  const tensors = Object.keys(source.entries).map((name): Record<string, Storable> => {
    const tensor = source.floats(name);
    if (tensor.dims.length === 1 || name.includes("relative_attention_bias")) return { [name]: tensor };
    return quantize(name.replace(/\.weight$/, ""), tensor, name === "shared.weight" ? "table" : "linear");
  });
  return encodeSafetensors(Object.assign({}, ...tensors), { config: JSON.stringify(config) });
}
