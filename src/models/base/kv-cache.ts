import { floats, ints, row, type Floats } from "../../onnx/tensor.ts";
import type { Part } from "./parts.ts";
import { layOut, type Branch, type RowPath } from "./rows.ts";

/** What the decoder expects after a branch. */
export interface Prediction {
  path: RowPath;
  logits: Float32Array;
  /** The input of its output layer. */
  hidden: Float32Array;
}

/** The keys and values of a sequence that decodings go on from. */
export interface Prefix {
  entries: Floats;
  path: RowPath;
}

let decodings = 0;

/** A decoder's keys and values, as a tree: rows are only appended, and beams that share a beginning share its rows. */
export class KvCache {
  readonly start: RowPath;
  entries: Floats;
  private readonly decoding = decodings++;
  /** The prefix is shared with other decodings, so the first append copies it here. */
  private buffer = new Float32Array();

  constructor(
    private readonly decoder: Part<"decoder">,
    prefix: Prefix,
  ) {
    ({ entries: this.entries, path: this.start } = prefix);
  }

  /** Runs the branches together. */
  async extend(branches: Branch[]): Promise<Prediction[]> {
    const cached = this.entries.dims[0];
    const { feeds, paths } = layOut(branches, cached);
    const wanted = ints(paths.map((path) => path.at(-1)! - cached));
    const step = { feeds: { ...feeds, wanted }, cache: this.entries, decoding: this.decoding };
    const { logits, hidden, entries } = await this.decoder(step);
    this.append(entries.data, feeds.embedded.dims[0]);
    return paths.map((path, index) => ({ path, logits: row(logits, index), hidden: row(hidden, index) }));
  }

  private append(fresh: Float32Array, count: number): void {
    const { data, dims } = this.entries;
    const length = data.length + fresh.length;
    if (length > this.buffer.length) {
      this.buffer = new Float32Array(Math.ceil(length * 1.5));
      this.buffer.set(data);
    }
    this.buffer.set(fresh, data.length);
    this.entries = floats(this.buffer.subarray(0, length), [dims[0] + count, ...dims.slice(1)]);
  }
}
