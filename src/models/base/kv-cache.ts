import type { Session } from "../../onnx/runtime.ts";
import { floats, ints, row, type Floats, type Weights } from "../../onnx/tensor.ts";
import { layOut, pathOf, type Branch, type RowPath } from "./rows.ts";

/** The user's LoRA, and how strongly it acts on this picture. */
export interface UserAdapter {
  weights: Weights;
  strength: number;
}

/** A decoder's keys and values, as a tree: rows are only appended, and beams that share a beginning share its rows. */
export class KvCache {
  readonly start: RowPath;
  private buffer: Float32Array;

  constructor(
    private readonly session: Session,
    public entries: Floats,
    private readonly user: UserAdapter,
  ) {
    this.start = pathOf(entries.dims[0]);
    this.buffer = entries.data;
  }

  /** Runs the branches together, and gives each one's path and next-token logits. */
  async extend(branches: Branch[]): Promise<{ path: RowPath; logits: Float32Array }[]> {
    const cached = this.entries.dims[0];
    const { feeds, paths } = layOut(branches, cached, this.user.strength);
    const wanted = ints(paths.map((path) => path.at(-1)! - cached));
    const { logits, entries } = await this.session.run({ ...feeds, ...this.user.weights, cache: this.entries, wanted });
    this.append(entries.data, feeds.embedded.dims[0]);
    return paths.map((path, index) => ({ path, logits: row(logits, index) }));
  }

  private append(fresh: Float32Array, count: number): void {
    const { data, dims } = this.entries;
    const length = data.length + fresh.length;
    // The starting cache is shared with other decodings, so the first append always copies.
    if (dims[0] === this.start.length || length > this.buffer.length) {
      this.buffer = new Float32Array(Math.ceil(length * 1.5));
      this.buffer.set(data);
    }
    this.buffer.set(fresh, data.length);
    this.entries = floats(this.buffer.subarray(0, length), [dims[0] + count, ...dims.slice(1)]);
  }
}
