import { Tokenizer } from "@huggingface/tokenizers";
import { range } from "es-toolkit";
import { Graph } from "../../onnx/graph.ts";
import type { Runtime } from "../../onnx/runtime.ts";
import { Safetensors } from "../../onnx/safetensors.ts";
import { ints, stack } from "../../onnx/tensor.ts";
import type { Random } from "../../shared/random.ts";
import { parseJson, type ModelFiles } from "../base/files.ts";
import { nextTokens } from "../base/logits.ts";
import { buckets, rewriterConfig, rewriterDecoder, rewriterEncoder } from "./graph.ts";

/** Follows an instruction: greedily, or sampling when given randomness. */
export type Rewrite = (prompt: string, random?: Random) => Promise<string>;

const MAX_TOKENS = 40;

/** Loads the text model for as long as `work` takes. */
export async function withRewriter<Result>(
  runtime: Runtime,
  files: ModelFiles,
  work: (rewrite: Rewrite) => Promise<Result>,
): Promise<Result> {
  const pack = new Safetensors(await files("rewriter.int8"));
  const tokenizer = new Tokenizer(parseJson(await files("rewriter-tokenizer.json")), {});
  const config = rewriterConfig(pack);
  const [first, second] = [new Graph({ pack }), new Graph({ pack })];
  const [encoder, decoder] = [
    await runtime(first, rewriterEncoder(first)),
    await runtime(second, rewriterDecoder(second)),
  ];

  const rewrite: Rewrite = async (prompt, random) => {
    const { ids } = tokenizer.encode(prompt);
    const { memory } = await encoder.run({ tokens: ints(ids), buckets: buckets(ids.length, config, "encoder") });
    const said = [config.decoder_start_token_id];
    while (said.length < MAX_TOKENS && said.at(-1) !== config.eos_token_id) {
      const { length } = said;
      const mask = stack(range(length).map((query) => range(length).map((key) => (key > query ? -1e9 : 0))));
      const feeds = { tokens: ints(said), buckets: buckets(length, config, "decoder"), wanted: ints([length - 1]) };
      const options = nextTokens((await decoder.run({ ...feeds, mask, memory })).logits.data);
      let draw = random?.between(0, 0.8) ?? 0;
      said.push(options.find(({ probability }) => (draw -= probability) < 0)!.id);
    }
    return tokenizer.decode(said, { skip_special_tokens: true }).trim();
  };
  try {
    return await work(rewrite);
  } finally {
    await Promise.all([encoder.release(), decoder.release()]);
  }
}
