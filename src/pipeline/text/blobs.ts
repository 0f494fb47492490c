/** Connected patches of ink: letters, parts of letters, whole words, and much that is none of these. */
import type { Box } from "../../image/geometry.ts";
import type { Grey } from "./grey.ts";

export interface Blob {
  box: Box;
  area: number;
  /** How many unbroken stretches of a row it is made of. */
  runs: number;
  /** The step in shade at the ends of those stretches, summed. */
  edge: number;
}

/** All that is darker than `level`. `owners`, if given, gets each pixel's blob, counted from 1. */
export function blobsOf({ width, height, data }: Grey, level: number, owners?: Int32Array): Blob[] {
  const [starts, ends, parents]: number[][] = [[], [], []];
  const rootOf = (run: number): number => {
    while (parents[run] !== run) run = parents[run] = parents[parents[run]];
    return run;
  };
  for (let y = 0, above = 0; y < height; y++) {
    const [first, rowEnd] = [starts.length, (y + 1) * width];
    for (let at = y * width; at < rowEnd; at++) {
      if (data[at] >= level) continue;
      const [run, start] = [starts.length, at];
      while (at < rowEnd && data[at] < level) at++;
      starts.push(start);
      ends.push(at);
      parents.push(run);
      while (above < first && ends[above] + width < start) above++;
      for (let other = above; other < first && starts[other] + width <= at; other++) {
        const [a, b] = [rootOf(other), rootOf(run)];
        parents[Math.max(a, b)] = Math.min(a, b);
      }
    }
    above = first;
  }

  const blobs: Blob[] = [];
  const indices = new Int32Array(starts.length);
  for (let run = 0; run < starts.length; run++) {
    const y = Math.floor(starts[run] / width);
    const [row, root] = [y * width, rootOf(run)];
    const [left, right] = [starts[run] - row, ends[run] - row];
    indices[run] = root === run ? blobs.push({ box: [left, y, right, y], area: 0, runs: 0, edge: 0 }) : indices[root];
    const blob = blobs[indices[run] - 1];
    blob.box[0] = Math.min(blob.box[0], left);
    blob.box[2] = Math.max(blob.box[2], right);
    blob.box[3] = y + 1;
    blob.area += right - left;
    blob.runs++;
    const inset = right - left > 2 ? 1 : 0;
    const before = data[row + Math.max(0, left - 2)] - data[row + left + inset];
    const after = data[row + Math.min(width - 1, right + 1)] - data[row + right - 1 - inset];
    blob.edge += Math.max(0, before + after) / 2;
    owners?.fill(indices[run], starts[run], ends[run]);
  }
  return blobs;
}
