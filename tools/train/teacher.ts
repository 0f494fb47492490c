/** The stock vision tower at full resolution, which the student and the caption LoRA both learn from. */
import { once } from "es-toolkit";
import { resizeGrid } from "../../src/models/base/grid.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import type { Weights } from "../../src/onnx/tensor.ts";
import { viewOfPhoto, type AnyPhoto, type WildPicture } from "../data/dataset.ts";
import type { TrainingRun } from "./training-run.ts";

const encoder = once(() => CAPTIONER.loadEncoder(nodeRuntime, modelFiles));

export function teacherEncoding(run: TrainingRun, photo: AnyPhoto | WildPicture): Promise<Weights> {
  return run.cached(`teacher/${photo.id}`, async () => {
    const { tokens, patches } = await (await encoder()).encode(await viewOfPhoto(photo), "full");
    return { tokens, patches: resizeGrid(patches, CAPTIONER.spec.sizes.patchGrid) };
  });
}
