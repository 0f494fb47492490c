import type { Safetensors } from "./safetensors.ts";

/** Outputs to a tile. */
const TILE = 64;
const WORD = Uint32Array.BYTES_PER_ELEMENT;

/**
 * Rewrites a pack's linear layers in place, from [inputs, outputs] to [tiles, inputs, TILE]. WebAssembly's product
 * repacks the weights in every run. For a few rows that is most of its work, and is quicker on memory that is in order.
 */
export function arrangeInTiles(pack: Safetensors): Safetensors {
  const layers = Object.entries(pack.entries).filter(([, { dtype }]) => dtype === "I8");
  const source = new Uint32Array(Math.max(...layers.map(([name]) => pack.locate(name).length)) / WORD);
  for (const [name, entry] of layers) {
    const [inputs, outputs] = entry.shape;
    const { buffer, byteOffset, length } = pack.raw(name);
    const target = new Uint32Array(buffer, byteOffset, length / WORD);
    source.set(target);
    copyByTile(source, target, inputs, outputs / WORD);
    pack.entries[name] = { ...entry, shape: [outputs / TILE, inputs, TILE] };
  }
  return pack;
}

function copyByTile(source: Uint32Array, target: Uint32Array, rows: number, width: number): void {
  const words = TILE / WORD;
  // A band of rows at a time, so that both reading and writing stay in the processor's cache.
  for (let band = 0; band < rows; band += words) {
    for (let left = 0; left < width; left += words) {
      for (let row = band, to = left * rows + band * words; row < band + words; row++) {
        for (let from = row * width + left, end = from + words; from < end; from++) target[to++] = source[from];
      }
    }
  }
}
