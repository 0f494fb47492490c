/** How well each of several thousand labels fits a picture, and each of some windows on it, by SigLIP. */
import { clamp, maxBy, range } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import { area, enclose, WHOLE, type Box } from "../../image/geometry.ts";
import { trainedFile, type ModelFiles } from "../../models/base/files.ts";
import { SIGLIP } from "../../models/siglip/spec.ts";
import { Graph } from "../../onnx/graph.ts";
import type { Runtime, Session } from "../../onnx/runtime.ts";
import { logOdds, row, softmaxOf, type Floats } from "../../onnx/tensor.ts";

/** The whole picture, then a grid of large windows and one of small ones. */
export const WINDOWS: Box[] = [WHOLE, ...sliding(0.66, 2), ...sliding(0.4, 4)];

const SMALL = range(WINDOWS.length).filter((window) => area(WINDOWS[window]) < 0.2);

function sliding(side: number, count: number): Box[] {
  const starts = range(count).map((index) => (index * (1 - side)) / (count - 1));
  return starts.flatMap((top) => starts.map((left): Box => [left, top, left + side, top + side]));
}

/** Chances beyond these log odds tell nothing more. */
const [LEAST, MOST] = [-14, 6];
const NEGLIGIBLE = 6;

export class LabelScorer {
  private constructor(
    private readonly session: Session,
    private readonly table: LabelTable,
  ) {}

  static async load(runtime: Runtime, files: ModelFiles, lexicon: Lexicon): Promise<LabelScorer> {
    const pack = await trainedFile(files, "labels.safetensors");
    const g = new Graph({ pack });
    // The embeddings stay floats, since the logit scale would magnify their rounding.
    const cosines = g.op("MatMul", [g.input("embeddings"), g.toFloat(g.packed("labels.weight"))]);
    const logits = g.op("Mul", [cosines, g.op("Mul", [g.packed("labels.scale"), g.scalar(SIGLIP.logitScale)])]);
    const labels: string[] = JSON.parse(pack.metadata.labels);
    const indexes = new Map(labels.map((label, index) => [label, index]));
    const names = Object.keys(lexicon.data.names).map((name) => ({
      index: indexes.get(name)!,
      kinds: lexicon.kindsOf(name).map((kind) => indexes.get(kind)!),
    }));
    const isName = labels.map((label) => Object.hasOwn(lexicon.data.names, label));
    const table = { labels, indexes, names, isName, usual: pack.floats("usual").data };
    return new LabelScorer(await runtime(g, { logits }), table);
  }

  /** `embeddings` has a row for each window. Only the methods that take a window work for others than `WINDOWS`. */
  async score(embeddings: Floats): Promise<LabelScores> {
    return new LabelScores((await this.session.run({ embeddings })).logits, this.table);
  }
}

interface LabelTable {
  labels: string[];
  indexes: Map<string, number>;
  /** The labels that compete, each with all the labels that it is a kind of. */
  names: { index: number; kinds: number[] }[];
  isName: boolean[];
  /** Each label's mean logit over the training pictures. Some fit every picture a little. */
  usual: Float32Array;
}

export class LabelScores {
  /** For each window, a softmax over the names, in which a broad word also gets the share of all its narrower ones. */
  private readonly shares: Float32Array[];
  /** The best name of each window. */
  readonly best: string[] = [];

  constructor(
    private readonly logits: Floats,
    private readonly table: LabelTable,
  ) {
    this.shares = range(logits.dims[0]).map((window) => {
      const own = row(logits, window);
      const top = maxBy(table.names, ({ index }) => own[index])!.index;
      this.best.push(table.labels[top]);
      return sharesOf(own, own[top], table);
    });
  }

  has(label: string): boolean {
    return this.table.indexes.has(label);
  }

  logit(label: string, window = 0): number {
    return row(this.logits, window)[this.table.indexes.get(label)!];
  }

  share(label: string, window = 0): number {
    return Math.min(1, this.shares[window][this.table.indexes.get(label)!]);
  }

  /** The names with a part in a window's vote, each without the shares of its narrower ones. */
  votes(window: number): [name: string, share: number][] {
    const [own, top] = [row(this.logits, window), this.logit(this.best[window], window)];
    const names = this.table.names.filter(({ index }) => own[index] > top - NEGLIGIBLE);
    const shares = softmaxOf(names.map(({ index }) => own[index]));
    return names.map(({ index }, place) => [this.table.labels[index], shares[place]]);
  }

  /** What speaks for a label in one window: the log odds of its share, and how far its logit is above its usual one. */
  evidence(label: string, window = 0): [number, number] {
    const above = this.logit(label, window) - this.table.usual[this.table.indexes.get(label)!];
    return [clamp(logOdds(this.share(label, window)), LEAST, MOST) / 4, above / 8];
  }

  /** The same in the whole picture, and at its best in any window. */
  evidenceAnywhere(label: string): number[] {
    const all = WINDOWS.map((_, window) => this.evidence(label, window));
    return [...all[0], ...[0, 1].map((part) => Math.max(...all.map((own) => own[part])))];
  }

  /** The small window that a label fits best. */
  windowOf(label: string): Box {
    return WINDOWS[maxBy(SMALL, (window) => this.logit(label, window))!];
  }

  /** Around the small windows that a label fits best. */
  boxOf(label: string): Box {
    const most = Math.max(...SMALL.map((window) => this.share(label, window)));
    return enclose(SMALL.filter((window) => this.share(label, window) >= 0.7 * most).map((window) => WINDOWS[window]));
  }
}

function sharesOf(logits: Float32Array, top: number, { names, isName }: LabelTable): Float32Array {
  const [weights, shares] = [new Float32Array(logits.length), new Float32Array(logits.length)];
  let total = 0;
  for (let index = 0; index < logits.length; index++) {
    weights[index] = Math.exp(logits[index] - top);
    if (isName[index]) total += weights[index];
  }
  // A label that does not compete gets the share that it would have if it alone joined in.
  for (let index = 0; index < logits.length; index++)
    if (!isName[index]) shares[index] = weights[index] / (total + weights[index]);
  for (const { index, kinds } of names) for (const kind of kinds) shares[kind] += weights[index] / total;
  return shares;
}
