/** Whether a picture shows one person or several, and likewise animals. Left alone, the decoder leans towards one. */
import { WHOLE } from "../../image/geometry.ts";
import { pool } from "../../models/base/grid.ts";
import type { ModelSizes } from "../../models/base/vision-language.ts";
import type { Graph, Value } from "../../onnx/graph.ts";
import { dense } from "../../onnx/layers.ts";
import type { Feeds, Session } from "../../onnx/runtime.ts";
import { stack, type Floats } from "../../onnx/tensor.ts";
import type { Category } from "../../shared/description.ts";
import type { Region } from "./region.ts";

export const COUNTED: Category[] = ["people", "animals"];

/** whole [1, width], the mean of the patches → logits [1, 2] that there are several people, and several animals. */
export function countingNetwork(g: Graph, { patchWidth }: ModelSizes): { logits: Value } {
  return { logits: dense(g, g.input("whole"), "counting", patchWidth, 2, 0) };
}

export const countingInputs = (patches: Floats): Feeds => ({ whole: stack([pool(patches, WHOLE)]) });

export async function counted(network: Session, regions: Region[], patches: Floats): Promise<Region[]> {
  const { logits } = await network.run(countingInputs(patches));
  return regions.map((region) => {
    // Of a cat and a dog, the network cannot say which is meant.
    const rivalled = regions.some(
      (other) => other.category === region.category && other.label !== region.label && other.confidence > 0.5,
    );
    const slot = COUNTED.indexOf(region.category);
    return slot < 0 || rivalled ? region : { ...region, several: logits.data[slot] };
  });
}
