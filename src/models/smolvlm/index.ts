import { Graph } from "../../onnx/graph.ts";
import { quantize } from "../../onnx/quantize.ts";
import { encodeSafetensors, Safetensors } from "../../onnx/safetensors.ts";
import { packFor, parseJson, weightsOf } from "../base/files.ts";
import type { ModelFamily } from "../base/vision-language.ts";
import { decoder, grownCache, packDecoder, type DecoderConfig } from "./decoder-graph.ts";
import { SmolVlmEncoder, VisionFeeds } from "./encoder.ts";
import { SmolVlm } from "./model.ts";
import { LOW_RESOLUTION, SMOLVLM_SPEC } from "./spec.ts";
import { SmolVlmTokenizer } from "./tokenizer.ts";
import { packVision, vision, type VisionConfig } from "./vision-graph.ts";

export const SMOLVLM: ModelFamily = {
  spec: SMOLVLM_SPEC,
  load: SmolVlm.load,
  loadTokenizer: SmolVlmTokenizer.load,
  loadEncoder: SmolVlmEncoder.load,

  async pack(read) {
    type Config = { vision_config: VisionConfig; text_config: DecoderConfig; scale_factor: number };
    const config = parseJson<Config>(await read("config.json"));
    const tokenizer = await read("tokenizer.json");
    const weights = new Safetensors(await read("model.safetensors"));
    const embeddings = weights.floats("model.text_model.embed_tokens.weight");
    return {
      "vision.int8": packVision(weights, { ...config.vision_config, scale_factor: config.scale_factor }),
      "decoder.int8": packDecoder(weights, config.text_config),
      "embeddings.int8": encodeSafetensors(quantize("embeddings", embeddings, "table")),
      "tokenizer.json": tokenizer,
    };
  },

  async gpuDecoderGraph(files) {
    const frozen = await weightsOf(files, "caption.safetensors");
    const graph = new Graph({ pack: await packFor(files, "decoder.int8", "gpu"), frozen, device: "gpu" });
    const outputs = decoder(graph);
    return { graph, outputs: { ...outputs, grown: grownCache(graph, outputs.entries) } };
  },

  async decoderGraph(files) {
    const pack = new Safetensors(await files("decoder.int8"));
    const graph = new Graph({ pack, differentiable: true });
    return { graph, logits: decoder(graph).logits };
  },

  async studentGraph(files) {
    const pack = new Safetensors(await files("vision.int8"));
    const [graph, feeds] = [new Graph({ pack, differentiable: true }), new VisionFeeds(pack)];
    return { graph, outputs: vision(graph), feedsOf: (picture) => feeds.of(picture, LOW_RESOLUTION) };
  },
};
