import { Tokenizer as HubTokenizer } from "@huggingface/tokenizers";
import { memoize } from "es-toolkit";
import { Safetensors } from "../../onnx/safetensors.ts";
import { unit, weightedMean } from "../../onnx/tensor.ts";
import { parseJson, type ModelFiles } from "../base/files.ts";
import type { Tokenizer } from "../base/vision-language.ts";

/** Text to tokens, and tokens to the decoder's input vectors. */
export class SmolVlmTokenizer implements Tokenizer {
  private readonly width: number;
  private readonly table: Int8Array;
  private readonly scales: Float32Array;

  constructor(
    private readonly tokenizer: HubTokenizer,
    embeddings: Safetensors,
  ) {
    this.width = embeddings.locate("embeddings.weight").shape[1];
    this.table = embeddings.raw("embeddings.weight");
    this.scales = embeddings.floats("embeddings.scale").data;
  }

  static async load(files: ModelFiles): Promise<SmolVlmTokenizer> {
    const [tokenizer, embeddings] = await Promise.all([files("tokenizer.json"), files("embeddings.int8")]);
    return new SmolVlmTokenizer(new HubTokenizer(parseJson(tokenizer), {}), new Safetensors(embeddings));
  }

  encodeTemplate(template: string): number[] {
    return this.tokenizer.encode(template, { add_special_tokens: false }).ids;
  }

  /** Control tokens all start with "<", so cutting there keeps them plain text. */
  encode(text: string): number[] {
    return text.split(/(?<=<)/).flatMap((part) => this.encodeTemplate(part));
  }

  decode(ids: number[]): string {
    return ids.length ? this.tokenizer.decode(ids, { clean_up_tokenization_spaces: false }) : "";
  }

  embed(id: number): Float32Array {
    const vector = new Float32Array(this.width);
    for (let i = 0; i < this.width; i++) vector[i] = this.table[id * this.width + i] * this.scales[id];
    return vector;
  }

  readonly embedWord = memoize((word: string): Float32Array =>
    unit(weightedMean(this.encode(` ${word}`).map((id) => this.embed(id)))),
  );
}
