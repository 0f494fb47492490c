import { expect, test } from "vitest";
import { readAnchors } from "../../src/learning/adapter/anchors.ts";
import { Updater } from "../../src/learning/adapter/update.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { Safetensors } from "../../src/onnx/safetensors.ts";
import { Describer } from "../../src/pipeline/describe.ts";
import { Random } from "../../src/shared/random.ts";

test("an update that undoes what is known is rolled back, and a harmless one goes live", async () => {
  const updater = await Updater.load(nodeRuntime, modelFiles, await Describer.load(nodeRuntime, modelFiles));
  const [known, other] = readAnchors(new Safetensors(await modelFiles("anchors.safetensors"))).anchors;
  const update = (current, fresh, pools) => updater.update(current, [fresh], pools, new Random(1), async () => {});
  const { weights } = await update(undefined, other, [[known]]);
  expect(weights).toBeDefined();

  // A negative weight unlearns a caption, and this one outweighs its replay.
  const harmful = { ...known, scripts: known.scripts.map((script) => ({ ...script, weight: -50 })) };
  // A small step from sound weights may pass at a share of its size, so the harm is left to build up.
  let damaged = weights;
  for (let round = 0; round < 6 && (await update(damaged, harmful, [[known]])).weights; round++) {
    damaged = (await update(damaged, harmful, [])).weights;
  }
  expect((await update(damaged, harmful, [[known]])).weights).toBeUndefined();
});
