/** What the very first correction replays: averages of many photos, with the untaught model's words for them. */
import { pool } from "../../models/base/grid.ts";
import type { Safetensors } from "../../onnx/safetensors.ts";
import { unit } from "../../onnx/tensor.ts";
import type { Region } from "../../pipeline/regions/region.ts";
import type { Norms } from "../words/likeness.ts";
import type { Example } from "./examples.ts";

/** Kept as JSON in the file's metadata: `anchors` maps each one's tensor to its pieces. */
export type AnchorPiece = Pick<Region, "box" | "category" | "label" | "count"> & { text: string };

export function readAnchors(file: Safetensors): { anchors: Example[]; norms: Norms } {
  const anchors = Object.entries<AnchorPiece[]>(JSON.parse(file.metadata.anchors)).map(([name, stored]) => {
    const image = file.floats(name);
    const pieces = stored.map(({ text, label, ...region }) => ({
      text,
      pointer: { label, region: { ...region, features: unit(pool(image, region.box)) } },
    }));
    return { image, captions: [{ pieces }] };
  });
  return { anchors, norms: { mean: file.floats("mean"), spread: file.floats("spread") } };
}
