/** SmolVLM at work: its vision tower, and its decoder after a picture's tokens. */
import { range } from "es-toolkit";
import type { Picture } from "../../image/picture.ts";
import { Graph } from "../../onnx/graph.ts";
import { rankZeroLoras } from "../../onnx/layers.ts";
import type { Runtime } from "../../onnx/runtime.ts";
import { row, zeros } from "../../onnx/tensor.ts";
import { packFor, weightsOf, type ModelFiles } from "../base/files.ts";
import { KvCache, type Prefix } from "../base/kv-cache.ts";
import type { ImageTokens } from "../base/merge-tokens.ts";
import { onCpu, type Part, type Resolution } from "../base/parts.ts";
import { rowsOf, type Row } from "../base/rows.ts";
import type { Encoding, LoadOptions, Tokenizer, VisionLanguageModel } from "../base/vision-language.ts";
import { decoder, decoderConfig } from "./decoder-graph.ts";
import { SmolVlmEncoder } from "./encoder.ts";
import { SMOLVLM_SPEC } from "./spec.ts";
import { SmolVlmTokenizer } from "./tokenizer.ts";
import type { Exchange } from "../../shared/description.ts";

export class SmolVlm implements VisionLanguageModel {
  readonly spec = SMOLVLM_SPEC;
  private beforeImage?: Prefix;
  private last?: { image: ImageTokens; prefix: Prefix };

  private constructor(
    private readonly vision: Part<"vision">,
    private readonly decoder: Part<"decoder">,
    readonly tokenizer: Tokenizer,
    private readonly empty: Prefix,
  ) {}

  static async load(runtime: Runtime, files: ModelFiles, options: LoadOptions = {}): Promise<SmolVlm> {
    // A pack is in memory twice while it loads, so the largest goes first.
    const { run, empty } = await loadDecoder(runtime, files, options);
    const student = options.stock ? undefined : await weightsOf(files, "student.safetensors");
    const encoder = await SmolVlmEncoder.load(runtime, files, student);
    const { accelerate = onCpu } = options;
    return new SmolVlm(
      accelerate("vision", ({ picture, resolution }) => encoder.encode(picture, resolution)),
      accelerate("decoder", run),
      await SmolVlmTokenizer.load(files),
      empty,
    );
  }

  async encode(picture: Picture, resolution: Resolution): Promise<Encoding> {
    const { patches, tokens } = await this.vision({ picture, resolution });
    return { patches, tokens };
  }

  async prefix(image: ImageTokens): Promise<Prefix> {
    if (this.last?.image === image) return this.last.prefix;
    const opening = this.tokenizer.encodeTemplate(this.spec.template.beforeImage);
    // The first token's activations are huge, and would cost the picture's rows their precision in a shared run.
    this.beforeImage ??= await this.prefill(this.empty, rowsOf(this.tokenizer, opening));
    const rows = range(image.dims[0]).map((index) => ({ embedded: row(image, index), span: image.spans?.[index] }));
    this.last = { image, prefix: await this.prefill(this.beforeImage, rows) };
    return this.last.prefix;
  }

  async continue(image: ImageTokens): Promise<KvCache> {
    return new KvCache(this.decoder, await this.prefix(image));
  }

  prompt(question = "", opening = "", earlier?: Exchange): number[] {
    const { afterImage, beforeAnswer, endOfAnswer, nextTurn } = this.spec.template;
    return [
      ...(earlier ? this.prompt(earlier.question, ` ${earlier.answer}`) : []),
      ...this.tokenizer.encodeTemplate(earlier ? endOfAnswer + nextTurn : afterImage),
      ...this.tokenizer.encode(question),
      ...this.tokenizer.encodeTemplate(beforeAnswer),
      ...this.tokenizer.encode(opening),
    ];
  }

  private async prefill(earlier: Prefix, rows: Row[]): Promise<Prefix> {
    const cache = new KvCache(this.decoder, earlier);
    const [{ path }] = await cache.extend([{ after: cache.start, rows }]);
    return { entries: cache.entries, path };
  }
}

async function loadDecoder(
  runtime: Runtime,
  files: ModelFiles,
  { stock, decoderDevice: device }: LoadOptions,
): Promise<{ run: Part<"decoder">; empty: Prefix }> {
  const frozen = stock ? {} : await weightsOf(files, "caption.safetensors");
  const pack = await packFor(files, "decoder.int8", device);
  const graph = new Graph({ pack, frozen, device });
  const session = await runtime(graph, decoder(graph));
  const { num_hidden_layers: layers, num_key_value_heads: heads, head_dim: size } = decoderConfig(pack);
  // Switches the LoRA off in the stock model, where it is an input of the graph.
  const lora = rankZeroLoras(graph);
  return {
    run: ({ feeds, cache }) => session.run({ ...feeds, ...lora, cache }),
    empty: { entries: zeros(0, 2 * layers * heads, size), path: [] },
  };
}
