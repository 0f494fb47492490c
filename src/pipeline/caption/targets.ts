/** Captions as the decoder learns them: cut into pieces, each led by a pointer. */
import { range } from "es-toolkit";
import type { Prefix } from "../../models/base/kv-cache.ts";
import { layOut, type Row } from "../../models/base/rows.ts";
import type { Graph, Value } from "../../onnx/graph.ts";
import { crossEntropy } from "../../onnx/losses.ts";
import type { Feeds } from "../../onnx/runtime.ts";
import { ints, stack } from "../../onnx/tensor.ts";
import { LONE_PHRASE, type Pointer, type PointerRows } from "./pointer.ts";

export interface TargetCaption {
  pieces: { pointer: Pointer; text: string }[];
  lonePhrase?: boolean;
}

/** Cuts a text at the given offsets. The last piece runs to the end, without the full stop. */
export function cut(text: string, ends: number[]): string[] {
  const starts = [0, ...ends.slice(0, -1)];
  return starts.map((start, index) => {
    const piece =
      index === starts.length - 1 ? text.slice(start).replace(/[\s.]+$/, "") : text.slice(start, ends[index]);
    return (index ? piece : ` ${piece}`).replace(/\s+/g, " ").replace(/ (?=[,;:]|'s\b)/g, "");
  });
}

export function targetLoss({ graph, logits }: { graph: Graph; logits: Value }): Value {
  return crossEntropy(graph, logits, graph.indexInput("targets"), graph.input("weights"));
}

/** Feeds for `targetLoss`: all the captions of one picture, side by side after its prefix. */
export function targetFeeds(pointerRows: PointerRows, { entries, path }: Prefix, captions: TargetCaption[]): Feeds {
  const prompt = pointerRows.prompt();
  const [cached] = entries.dims;
  const prompted = [...path, ...range(cached, cached + prompt.length)];
  const [wanted, targets]: number[][] = [[], []];
  let offset = prompt.length;
  const branches = captions.map(({ pieces, lonePhrase }) => {
    const rows: Row[] = [];
    const expect = (id: number): void => {
      wanted.push(offset + rows.length - 1);
      targets.push(id);
    };
    pieces.forEach(({ pointer, text }, index) => {
      const remaining = lonePhrase ? LONE_PHRASE : pieces.length - index;
      rows.push(...pointerRows.pointAt(pointer, remaining));
      for (const id of pointerRows.tokenizer.encode(text)) {
        expect(id);
        rows.push(pointerRows.word(id, remaining));
      }
      expect(remaining > 1 ? pointerRows.next : pointerRows.end);
    });
    offset += rows.length;
    return { after: prompted, rows };
  });
  return {
    ...layOut([{ after: path, rows: prompt }, ...branches], cached).feeds,
    cache: entries,
    wanted: ints(wanted),
    targets: ints(targets, [targets.length, 1]),
    weights: stack(targets.map(() => [1 / targets.length])),
  };
}
