import { minBy } from "es-toolkit";
import { dot } from "../../onnx/tensor.ts";
import type { Example } from "./examples.ts";

export interface ReplayItem extends Example {
  id: string;
  /** Features of its whole picture, at unit length. */
  scene: Float32Array;
  /** Its loss when last tried. */
  loss: number;
  pinned: boolean;
}

const REPLAY_CAPACITY = 32;

/** Adds an example. When full, drops the unpinned one that is most like another and best known already. */
export function remember(buffer: ReplayItem[], example: ReplayItem, capacity = REPLAY_CAPACITY): ReplayItem[] {
  const all = [...buffer.filter(({ id }) => id !== example.id), example];
  const unpinned = all.filter(({ pinned }) => !pinned);
  if (unpinned.length <= capacity) return all;
  const worth = (item: ReplayItem): number => {
    const closest = Math.max(...all.filter((other) => other !== item).map(({ scene }) => dot(scene, item.scene)));
    return (1.001 - closest) * (1 + item.loss);
  };
  const dropped = minBy(unpinned, worth);
  return all.filter((item) => item !== dropped);
}
