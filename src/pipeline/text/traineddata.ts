/** The parts of one of Tesseract's model files that we use ourselves. The file opens with each part's offset, or -1. */
import { range } from "es-toolkit";

/** Whether a language has this word. */
export type Dictionary = (word: string) => boolean;

const PART = { settings: 0, words: 19, characters: 21 };
const FLAG = { lastEdge: 1, endsWord: 4, bits: 3 };

function partOf(model: ArrayBuffer, part: number): Uint8Array {
  const view = new DataView(model);
  const [start, ...later] = range(part, view.getInt32(0, true)).map((index) =>
    Number(view.getBigInt64(4 + 8 * index, true)),
  );
  return new Uint8Array(model).subarray(start, start < 0 ? start : later.find((offset) => offset > 0));
}

/** They are for an older engine, and this one warns about them. */
export const blankSettings = (model: ArrayBuffer): void => void partOf(model, PART.settings).fill("\n".charCodeAt(0));

/** The words are a graph. Each edge is 64 bits, from the lowest: a character, flags, and the first edge of the next node. */
export function dictionaryOf(model: ArrayBuffer): Dictionary {
  const lines = new TextDecoder().decode(partOf(model, PART.characters)).split("\n").slice(1);
  const ids = new Map(lines.map((line, id) => [line.split(" ")[0], id]));
  const graph = new DataView(partOf(model, PART.words).slice().buffer);
  const characters = 2 ** Math.ceil(Math.log2(graph.getInt32(2, true) + 1));
  const edgeAt = (index: number): { id: number; flags: number; next: number } => {
    const bits = Number(graph.getBigUint64(10 + 8 * index, true));
    const rest = Math.floor(bits / characters);
    return { id: bits % characters, flags: rest % 2 ** FLAG.bits, next: Math.floor(rest / 2 ** FLAG.bits) };
  };
  const has = ([first, ...rest]: string[], node: number): boolean => {
    for (let index = node; ; index++) {
      const { id, flags, next } = edgeAt(index);
      if (id === ids.get(first) && (rest.length ? next > 0 && has(rest, next) : flags & FLAG.endsWord)) return true;
      if (flags & FLAG.lastEdge) return false;
    }
  };
  return (word) => has([...word], 0);
}
