import { range } from "es-toolkit";
import { Graph } from "../../onnx/graph.ts";
import { switchedOff } from "../../onnx/layers.ts";
import type { Runtime, Session } from "../../onnx/runtime.ts";
import type { Safetensors } from "../../onnx/safetensors.ts";
import { floats, ints, row, zeros, type Floats, type Weights } from "../../onnx/tensor.ts";
import { layOut, pathOf, type Branch, type Row, type RowPath } from "../base/rows.ts";
import { decoder, decoderConfig } from "./decoder-graph.ts";
import type { Tokenizer } from "./tokenizer.ts";

const OPENING = "<|im_start|>User:<fake_token_around_image><global-img>";

/** The user's adapter, and how strongly it acts on this picture. */
export interface UserAdapter {
  weights: Weights;
  strength: number;
}

/** The decoder. Everything that it says about a picture continues the same prefix. */
export class Language {
  private opening?: Floats;
  private lastPrefix?: { image: Floats; cache: Floats };

  private constructor(
    private readonly session: Session,
    readonly tokens: Tokenizer,
    private readonly untaught: UserAdapter,
    private readonly empty: Floats,
  ) {}

  static async load(runtime: Runtime, pack: Safetensors, tokens: Tokenizer, caption: Weights): Promise<Language> {
    const graph = new Graph({ pack, frozen: caption });
    const session = await runtime(graph, decoder(graph));
    const { num_hidden_layers: layers, num_key_value_heads: heads, head_dim: size } = decoderConfig(pack);
    return new Language(
      session,
      tokens,
      { weights: switchedOff(graph), strength: 0 },
      zeros(0, 2 * layers * heads, size),
    );
  }

  /** The same decoder, with these values for an adapter that was not loaded with it. */
  with(adapter: Weights): Language {
    const untaught = { weights: { ...this.untaught.weights, ...adapter }, strength: 0 };
    return new Language(this.session, this.tokens, untaught, this.empty);
  }

  plainRows(ids: number[]): Row[] {
    return ids.map((id) => ({ embedded: this.tokens.embed(id) }));
  }

  /** The cache after a picture's tokens. No adapter touches it. */
  async prefix(image: Floats): Promise<Floats> {
    if (this.lastPrefix?.image === image) return this.lastPrefix.cache;
    // The first token's activations are huge, and would cost the picture's rows their precision in a shared run.
    this.opening ??= await this.cacheAfter(this.empty, this.plainRows(this.tokens.ofPrompt(OPENING)));
    const rows = range(image.dims[0]).map((index) => ({ embedded: row(image, index) }));
    this.lastPrefix = { image, cache: await this.cacheAfter(this.opening, rows) };
    return this.lastPrefix.cache;
  }

  async about(image: Floats, user = this.untaught): Promise<KvCache> {
    return new KvCache(this.session, await this.prefix(image), user);
  }

  private async cacheAfter(cache: Floats, rows: Row[]): Promise<Floats> {
    const context = new KvCache(this.session, cache, this.untaught);
    await context.extend([{ after: context.start, rows }]);
    return structuredClone(context.cache);
  }
}

/** A cache that only grows. Sequences that share a beginning share its rows. */
export class KvCache {
  readonly start: RowPath;
  private buffer: Float32Array;

  constructor(
    private readonly session: Session,
    public cache: Floats,
    private readonly user: UserAdapter,
  ) {
    this.start = pathOf(cache.dims[0]);
    this.buffer = cache.data;
  }

  /** Runs the branches together, and gives each one's path and next-token logits. */
  async extend(branches: Branch[]): Promise<{ path: RowPath; logits: Float32Array }[]> {
    const cached = this.cache.dims[0];
    const { feeds, paths } = layOut(branches, cached, this.user.strength);
    const wanted = ints(paths.map((path) => path.at(-1)! - cached));
    const { logits, entries } = await this.session.run({ ...feeds, ...this.user.weights, cache: this.cache, wanted });
    this.append(entries.data, feeds.embedded.dims[0]);
    return paths.map((path, index) => ({ path, logits: row(logits, index) }));
  }

  private append(entries: Float32Array, count: number): void {
    const { data, dims } = this.cache;
    const length = data.length + entries.length;
    // The starting cache is shared with other contexts, so the first append always copies.
    if (dims[0] === this.start.length || length > this.buffer.length) {
      this.buffer = new Float32Array(Math.ceil(length * 1.5));
      this.buffer.set(data);
    }
    this.buffer.set(entries, data.length);
    this.cache = floats(this.buffer.subarray(0, length), [dims[0] + count, ...dims.slice(1)]);
  }
}

export interface TokenProbability {
  id: number;
  probability: number;
}

/** Tokenizer further than this below the best logit are too unlikely to matter, which spares most exponentials. */
const NEGLIGIBLE = 10;

/** The tokens that could come next, likeliest first. */
export function nextTokens(logits: Float32Array): TokenProbability[] {
  let best = -Infinity;
  for (let id = 0; id < logits.length; id++) if (logits[id] > best) best = logits[id];
  const found: TokenProbability[] = [];
  let total = 0;
  for (let id = 0; id < logits.length; id++) {
    if (logits[id] < best - NEGLIGIBLE) continue;
    const probability = Math.exp(logits[id] - best);
    total += probability;
    found.push({ id, probability });
  }
  for (const choice of found) choice.probability /= total;
  return found.sort((a, b) => b.probability - a.probability);
}
