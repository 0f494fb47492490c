/**
 * Lays sequences out as a decoder's inputs. Each row says which earlier rows it sees (mask) and where it stands
 * (positions), so one run serves a prompt, several beams, or several training captions of one picture.
 *
 * Inputs: embedded and features [rows, width], cues [rows, CUE_WIDTH], captionGate [rows, 1],
 * positions [1, rows], mask [rows, cached + rows], cache [cached, slots, size], and wanted, the rows to predict from.
 * Outputs: logits [wanted, vocabulary], hidden [wanted, width], and entries [rows, slots, size] to append to the KV cache.
 */
import type { Feeds } from "../../onnx/runtime.ts";
import { floats, ints, stack, zeros } from "../../onnx/tensor.ts";
import type { Tokenizer } from "./vision-language.ts";

/** How many numbers tell a row about the plan. pipeline/caption/pointer.ts lays them out. */
export const CUE_WIDTH = 40;

export interface Row {
  embedded: Float32Array;
  /** Present on the rows of a caption, where it also switches the caption LoRA on. */
  cues?: number[];
  features?: Float32Array;
  /** How many tokens it stands for, where that is not one. */
  span?: number;
}

/** The row of each token of a sequence, by its place in the cache. A row that stands for several tokens is repeated. */
export type RowPath = readonly number[];

export interface Branch {
  after: RowPath;
  rows: Row[];
}

const HIDDEN = -1e9;

/** The branches' rows follow the cached ones, in order. A branch may continue an earlier branch of the same run. */
export function layOut(branches: Branch[], cached: number): { feeds: Feeds; paths: RowPath[] } {
  const rows = branches.flatMap((branch) => branch.rows);
  const total = cached + rows.length;
  const mask = new Float32Array(rows.length * total).fill(HIDDEN);
  const [cues, features] = [zeros(rows.length, CUE_WIDTH), zeros(rows.length, rows[0].embedded.length)];
  const positions: number[] = [];
  const paths = branches.map((branch) => {
    const path = [...branch.after];
    for (const row of branch.rows) {
      const index = positions.length;
      path.push(...Array<number>(row.span ?? 1).fill(cached + index));
      positions.push(path.length - 1);
      // A row gets the attention of all the tokens that it stands for.
      for (let at = 0, times = 1; at < path.length; at++, times = path[at] === path[at - 1] ? times + 1 : 1)
        mask[index * total + path[at]] = Math.log(times);
      cues.data.set(row.cues ?? [], index * CUE_WIDTH);
      features.data.set(row.features ?? [], index * features.dims[1]);
    }
    return path;
  });
  const feeds = {
    embedded: stack(rows.map((row) => row.embedded)),
    cues,
    features,
    captionGate: stack(rows.map(({ cues }) => [cues ? 1 : 0])),
    positions: ints(positions, [1, rows.length]),
    mask: floats(mask, [rows.length, total]),
  };
  return { feeds, paths };
}

export const rowsOf = (tokenizer: Tokenizer, ids: number[]): Row[] =>
  ids.map((id) => ({ embedded: tokenizer.embed(id) }));
