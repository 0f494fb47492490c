/** Square grids of vectors, row by row over a picture. */
import { range } from "es-toolkit";
import { cells, overlap, type Box } from "../../image/geometry.ts";
import { resample } from "../../image/picture.ts";
import { floats, row, weightedMean, zeros, type Floats } from "../../onnx/tensor.ts";

/** Resamples a square grid of vectors. */
export function resizeGrid({ data, dims: [count, width] }: Floats, side: number): Floats {
  const from = Math.sqrt(count);
  const rows = floats(resample(data, from, from * width, side), [side, from * width]);
  const grid = zeros(side * side, width);
  for (const y of range(side)) grid.data.set(resample(row(rows, y), from, width, side), y * side * width);
  return grid;
}

/** The mean of a square grid's vectors under a box. */
export function pool(grid: Floats, box: Box): Float32Array {
  const weights = cells(Math.sqrt(grid.dims[0])).map((cell) => overlap(cell, box));
  const vectors = weights.map((_, index) => row(grid, index));
  return weights.some(Boolean) ? weightedMean(vectors, weights) : weightedMean(vectors);
}
