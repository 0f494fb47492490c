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

/** Unbroken stretches of ink, in reading order, by their places in the data. */
interface Runs {
  count: number;
  starts: Int32Array;
  ends: Int32Array;
  /** An earlier run of the same blob, or the run itself where it is the first. */
  parents: Int32Array;
}

/** A page is searched at sixteen shades, and allocating these for each took as long as the search. */
let scratch = new Int32Array();

/** All that is darker than `level`. `owners`, if given, gets each pixel's blob, counted from 1. */
export function blobsOf(grey: Grey, level: number, owners?: Int32Array): Blob[] {
  const { width, data } = grey;
  const { count, starts, ends, parents } = runsOf(grey, level);
  const blobs: Blob[] = [];
  for (let run = 0, y = 0; run < count; run++) {
    while (starts[run] >= (y + 1) * width) y++;
    const row = y * width;
    const left = starts[run] - row;
    const right = ends[run] - row;
    // From here on, a run's parent is replaced by the number of its blob.
    const number = (parents[run] =
      parents[run] === run
        ? blobs.push({ box: [left, y, right, y], area: 0, runs: 0, edge: 0 })
        : parents[parents[run]]);
    const blob = blobs[number - 1];
    blob.box[0] = Math.min(blob.box[0], left);
    blob.box[2] = Math.max(blob.box[2], right);
    blob.box[3] = y + 1;
    blob.area += right - left;
    blob.runs++;
    const inset = right - left > 2 ? 1 : 0;
    const before = data[row + Math.max(0, left - 2)] - data[row + left + inset];
    const after = data[row + Math.min(width - 1, right + 1)] - data[row + right - 1 - inset];
    blob.edge += Math.max(0, before + after) / 2;
    owners?.fill(number, starts[run], ends[run]);
  }
  return blobs;
}

function runsOf({ width, height, data }: Grey, level: number): Runs {
  const most = Math.ceil(width / 2) * height;
  if (scratch.length < 3 * most) scratch = new Int32Array(3 * most);
  const [starts, ends, parents] = [0, 1, 2].map((part) => scratch.subarray(part * most, (part + 1) * most));
  let count = 0;
  for (let y = 0, above = 0; y < height; y++) {
    const first = count;
    const rowEnd = (y + 1) * width;
    for (let at = y * width; at < rowEnd; at++) {
      if (data[at] >= level) continue;
      const start = (starts[count] = at);
      while (at < rowEnd && data[at] < level) at++;
      ends[count] = at;
      parents[count] = count;
      while (above < first && ends[above] + width < start) above++;
      for (let other = above; other < first && starts[other] + width <= at; other++) join(parents, other, count);
      count++;
    }
    above = first;
  }
  return { count, starts, ends, parents };
}

function join(parents: Int32Array, a: number, b: number): void {
  while (parents[a] !== a) a = parents[a] = parents[parents[a]];
  while (parents[b] !== b) b = parents[b] = parents[parents[b]];
  parents[Math.max(a, b)] = Math.min(a, b);
}
