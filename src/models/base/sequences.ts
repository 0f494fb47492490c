/** The sequences of one decoding, as a tree. Each is run once, and as many as possible in one run of the decoder. */
import { range } from "es-toolkit";
import type { KvCache, Prediction } from "./kv-cache.ts";
import type { Branch, Row, RowPath } from "./rows.ts";

export class Sequence {
  private readonly children = new Map<string | number, Sequence>();

  constructor(
    readonly parent?: Sequence,
    readonly rows: Row[] = [],
  ) {}

  /** `key` tells these rows from any others that follow this sequence. */
  followedBy(key: string | number, rows: Row[]): Sequence {
    if (!this.children.has(key)) this.children.set(key, new Sequence(this, rows));
    return this.children.get(key)!;
  }
}

export interface TokenStep {
  id: number;
  after: Sequence;
}

/** Each token of a given text, with the sequence that predicts it. */
export function stepsThrough(ids: number[], start: Sequence, rowsOf: (id: number) => Row[]): TokenStep[] {
  let after = start;
  return ids.map((id, index) => {
    if (index) after = after.followedBy(ids[index - 1], rowsOf(ids[index - 1]));
    return { id, after };
  });
}

export class Sequences {
  /** The cache's prefix. */
  readonly root = new Sequence();
  private readonly paths = new Map<Sequence, RowPath>();
  private readonly predictions = new Map<Sequence, Prediction>();

  constructor(private readonly cache: KvCache) {
    this.paths.set(this.root, cache.start);
  }

  /**
   * What the decoder expects after each of `wanted`. A run costs about five rows' time before its first row, so it
   * also takes `guesses`, which may spare later runs.
   */
  async predict(wanted: Sequence[], guesses: Sequence[] = []): Promise<Prediction[]> {
    if (!wanted.every((sequence) => this.predictions.has(sequence))) await this.run([...wanted, ...guesses]);
    return wanted.map((sequence) => this.predictions.get(sequence)!);
  }

  private async run(sequences: Sequence[]): Promise<void> {
    const branches = new Map<Sequence, Branch>();
    let [length] = this.cache.entries.dims;
    const pathOf = (sequence: Sequence): RowPath => {
      if (!this.paths.has(sequence)) {
        const [after, { rows }] = [pathOf(sequence.parent!), sequence];
        branches.set(sequence, { after, rows });
        this.paths.set(sequence, [...after, ...range(length, (length += rows.length))]);
      }
      return this.paths.get(sequence)!;
    };
    sequences.forEach(pathOf);
    const predictions = await this.cache.extend([...branches.values()]);
    [...branches.keys()].forEach((sequence, index) => this.predictions.set(sequence, predictions[index]));
  }
}
