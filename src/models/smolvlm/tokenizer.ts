import { Tokenizer as HubTokenizer } from "@huggingface/tokenizers";
import { memoize } from "es-toolkit";
import { ZERO_POINT } from "../../onnx/quantize.ts";
import { Safetensors } from "../../onnx/safetensors.ts";
import { unit, weightedMean } from "../../onnx/tensor.ts";
import { parseJson, type ModelFiles } from "../packs.ts";

/** Text to tokens, and tokens to the decoder's input vectors. */
export class Tokenizer {
  readonly width: number;
  private readonly table: Uint8Array;
  private readonly scales: Float32Array;

  constructor(
    private readonly tokenizer: HubTokenizer,
    embeddings: Safetensors,
  ) {
    this.width = embeddings.locate("embeddings.weight").shape[1];
    this.table = embeddings.raw("embeddings.weight");
    this.scales = embeddings.floats("embeddings.scale").data;
  }

  static async load(files: ModelFiles): Promise<Tokenizer> {
    const [tokenizer, embeddings] = await Promise.all([files("tokenizer.json"), files("embeddings.int8")]);
    return new Tokenizer(new HubTokenizer(parseJson(tokenizer), {}), new Safetensors(embeddings));
  }

  /** For our own prompts, in which control tokens count. */
  ofPrompt(prompt: string): number[] {
    return this.tokenizer.encode(prompt, { add_special_tokens: false }).ids;
  }

  /** For anyone else's text. Control tokens all start with "<", so cutting there keeps them plain text. */
  of(text: string): number[] {
    return text.split(/(?<=<)/).flatMap((part) => this.ofPrompt(part));
  }

  text(ids: number[]): string {
    return ids.length ? this.tokenizer.decode(ids, { clean_up_tokenization_spaces: false }) : "";
  }

  embed(id: number): Float32Array {
    const vector = new Float32Array(this.width);
    for (let i = 0; i < this.width; i++) vector[i] = (this.table[id * this.width + i] - ZERO_POINT) * this.scales[id];
    return vector;
  }

  readonly meaning = memoize((word: string): Float32Array =>
    unit(weightedMean(this.of(` ${word}`).map((id) => this.embed(id)))),
  );
}
