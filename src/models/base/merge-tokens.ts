/** Makes a picture's tokens fewer by merging those that are alike, such as the sky's. Each costs the decoder as much as a word. */
import { median, range, sortBy, sumBy } from "es-toolkit";
import { dot, row, stack, unit, weightedMean, type Floats } from "../../onnx/tensor.ts";

/** [tokens, width]. `spans` says how many of the tower's tokens each stands for, where that is not one. */
export type ImageTokens = Floats & { spans?: number[] };

interface Cluster {
  members: number[];
  direction: Float32Array;
  /** Of merging it with each earlier cluster. */
  costs: Map<Cluster, number>;
}

/** Enough for a caption, which has the regions' pointers too. Reading and questions take all the tokens. */
const FOR_CAPTIONS = 16;
const merges = new WeakMap<Floats, ImageTokens>();

/** The same object each time, so that one prefix serves the captions at every level. */
export function mergedTokens(tokens: Floats): ImageTokens {
  if (!merges.has(tokens)) merges.set(tokens, mergeTokens(tokens, FOR_CAPTIONS));
  return merges.get(tokens)!;
}

/** Ward's clustering by cosine, so that a small thing that is unlike the rest keeps a token of its own. */
export function mergeTokens(tokens: Floats, count: number): ImageTokens {
  const vectors = range(tokens.dims[0]).map((index) => row(tokens, index));
  const clusters = new Set<Cluster>();
  const add = (members: number[]): void => {
    const direction = unit(weightedMean(members.map((index) => vectors[index])));
    const costOf = (other: Cluster): number =>
      (1 - dot(direction, other.direction)) / (1 / members.length + 1 / other.members.length);
    clusters.add({ members, direction, costs: new Map([...clusters].map((other) => [other, costOf(other)])) });
  };
  for (const index of vectors.keys()) add([index]);
  while (clusters.size > count) {
    const pair = cheapestPair(clusters);
    for (const cluster of pair) clusters.delete(cluster);
    add(pair.flatMap(({ members }) => members));
  }
  const merged = sortBy([...clusters], [({ members }) => median(members)]);
  // A mean is shorter than its parts, and the decoder would take it for a fainter token.
  const rows = merged.map(({ members, direction }) => {
    const length = sumBy(members, (index) => Math.sqrt(dot(vectors[index], vectors[index]))) / members.length;
    return direction.map((value) => value * length);
  });
  return { ...stack(rows), spans: merged.map(({ members }) => members.length) };
}

function cheapestPair(clusters: Set<Cluster>): Cluster[] {
  let [pair, least] = [[] as Cluster[], Infinity];
  for (const cluster of clusters)
    for (const [other, cost] of cluster.costs)
      if (cost < least && clusters.has(other)) [pair, least] = [[other, cluster], cost];
  return pair;
}
