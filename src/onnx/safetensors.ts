import { mapValues } from "es-toolkit";
import type { Floats, Tensor, Weights } from "./tensor.ts";

export interface Entry {
  /** Such as "F32", "BF16", "F16" or "I8". */
  dtype: string;
  shape: readonly number[];
  data_offsets: [number, number];
}
/** A Uint16Array holds bfloat16. */
export type Storable = Tensor<Float32Array | Uint16Array | Int8Array>;

const LENGTH_BYTES = 8;

const TO_FLOAT32: Partial<Record<string, (buffer: ArrayBuffer) => Float32Array>> = {
  F32: (buffer) => new Float32Array(buffer),
  BF16(buffer) {
    const bits = new Uint32Array(new Uint16Array(buffer));
    for (let i = 0; i < bits.length; i++) bits[i] <<= 16;
    return new Float32Array(bits.buffer);
  },
  F16: (buffer) => new Float32Array(new Float16Array(buffer)),
};

/** A safetensors file in memory. Graphs point into it by offset, so it doubles as ONNX external data. */
export class Safetensors {
  readonly metadata: Record<string, string>;
  readonly entries: Record<string, Entry>;
  private readonly dataStart: number;

  /** `bytes` may be only the part of a file from `start` on. `head` is then the file's beginning. */
  constructor(
    readonly bytes: Uint8Array,
    { head, start } = { head: bytes, start: 0 },
  ) {
    const headerEnd = LENGTH_BYTES + Number(new DataView(head.buffer, head.byteOffset).getBigUint64(0, true));
    const header = new TextDecoder().decode(head.subarray(LENGTH_BYTES, headerEnd));
    ({ __metadata__: this.metadata = {}, ...this.entries } = JSON.parse(header));
    this.dataStart = headerEnd - start;
  }

  locate(name: string): Entry & { offset: number; length: number } {
    const entry = this.entries[name];
    if (!entry) throw new Error(`The weights file has no tensor named ${name}`);
    const [start, end] = entry.data_offsets;
    return { ...entry, offset: this.dataStart + start, length: end - start };
  }

  raw(name: string): Int8Array {
    const { offset, length } = this.locate(name);
    return new Int8Array(this.bytes.buffer, this.bytes.byteOffset + offset, length);
  }

  floats(name: string): Floats {
    const { dtype, shape } = this.locate(name);
    const convert = TO_FLOAT32[dtype];
    if (!convert) throw new Error(`The tensor ${name} is ${dtype}, which cannot be read as floats`);
    // The copy also aligns the bytes.
    return { data: convert(this.raw(name).slice().buffer), dims: shape };
  }

  weights(): Weights {
    return mapValues(this.entries, (_, name) => this.floats(name));
  }
}

/** Rounds to bfloat16, which halves a file and is as fine as the base model's own weights. */
export function toBfloat16({ data, dims }: Floats): Storable {
  const bits = new Uint32Array(data.buffer, data.byteOffset, data.length);
  return { data: new Uint16Array(bits.map((value) => (value + 0x8000) >>> 16)), dims };
}

export function encodeSafetensors(
  tensors: Record<string, Storable>,
  metadata: Record<string, string> = {},
): Uint8Array<ArrayBuffer> {
  let end = 0;
  const entries = mapValues(tensors, ({ data, dims }): Entry => {
    const dtype = data instanceof Float32Array ? "F32" : data instanceof Uint16Array ? "BF16" : "I8";
    return { dtype, shape: dims, data_offsets: [end, (end += data.byteLength)] };
  });
  const header = new TextEncoder().encode(JSON.stringify({ __metadata__: metadata, ...entries }));
  const dataStart = Math.ceil((LENGTH_BYTES + header.length) / 64) * 64;
  const bytes = new Uint8Array(dataStart + end).fill(" ".charCodeAt(0), LENGTH_BYTES, dataStart);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(dataStart - LENGTH_BYTES), true);
  bytes.set(header, LENGTH_BYTES);
  for (const [name, { data }] of Object.entries(tensors)) {
    bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), dataStart + entries[name].data_offsets[0]);
  }
  return bytes;
}
