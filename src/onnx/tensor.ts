export interface Tensor<Data = Float32Array | Int32Array | Uint8Array> {
  data: Data;
  dims: readonly number[];
}
export type Floats = Tensor<Float32Array>;
export type Weights = Record<string, Floats>;

const sizeOf = (dims: readonly number[]): number => dims.reduce((product, dim) => product * dim, 1);

export const zeros = (...dims: number[]): Floats => ({ data: new Float32Array(sizeOf(dims)), dims });

export function floats(values: ArrayLike<number>, dims: number[] = [values.length]): Floats {
  return { data: values instanceof Float32Array ? values : Float32Array.from(values), dims };
}

export function ints(values: ArrayLike<number>, dims: number[] = [values.length]): Tensor<Int32Array> {
  return { data: Int32Array.from(values), dims };
}

/** Stacks rows of one length into a matrix. */
export function stack(rows: ArrayLike<number>[]): Floats {
  const matrix = zeros(rows.length, rows[0].length);
  rows.forEach((values, index) => matrix.data.set(values, index * values.length));
  return matrix;
}

export function row({ data, dims }: Floats, index: number): Float32Array {
  const width = data.length / dims[0];
  return data.subarray(index * width, (index + 1) * width);
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

export function weightedMean(vectors: Float32Array[], weights: number[] = vectors.map(() => 1)): Float32Array {
  const total = weights.reduce((a, b) => a + b);
  const mean = new Float32Array(vectors[0].length);
  vectors.forEach((vector, index) => {
    const share = weights[index] / total;
    if (share) for (let i = 0; i < mean.length; i++) mean[i] += share * vector[i];
  });
  return mean;
}

export function oneHot(index: number, length: number): number[] {
  return Array.from({ length }, (_, position) => Number(position === index));
}

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

export const logOdds = (chance: number): number => Math.log(chance / (1 - chance));

export function softmaxOf(logits: number[]): number[] {
  const top = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - top));
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / total);
}
