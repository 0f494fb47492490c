/** Whether a picture shows one person or several, and likewise animals. Left alone, the decoder leans towards one. */
import { WHOLE } from "../../image/geometry.ts";
import { pool } from "../../models/smolvlm/encoder.ts";
import type { Feeds, Session } from "../../onnx/runtime.ts";
import { stack, type Floats } from "../../onnx/tensor.ts";
import type { Category, Region } from "./region.ts";

export const COUNTED: Category[] = ["people", "animals"];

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
