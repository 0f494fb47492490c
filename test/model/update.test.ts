import { afterAll, expect, test } from "vitest";
import { readAnchors } from "../../src/learning/adapter/anchors.ts";
import { Updater } from "../../src/learning/adapter/update.ts";
import { trainedFile } from "../../src/models/base/files.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { Random } from "../../src/shared/random.ts";

const updater = await Updater.load(nodeRuntime, modelFiles, await CAPTIONER.load(nodeRuntime, modelFiles));
afterAll(() => updater.release());
const [known, other] = readAnchors(await trainedFile(modelFiles, "anchors.safetensors")).anchors;
const weighted = (example, weight) => ({ ...example, captions: example.captions.map((item) => ({ ...item, weight })) });
const update = (current, fresh, pools) => updater.update(current, [fresh], pools, new Random(1), async () => {});

test("a harmless update goes live", async () => {
  expect((await update(undefined, other, [[known]])).weights).toBeDefined();
});

test("an update that costs what is known too much, even at its smallest share, is rolled back", async () => {
  // A negative weight unlearns a caption. The check counts it a hundredfold, and the replay is still outweighed.
  const result = await update(undefined, weighted(known, -10_000), [[weighted(known, 100)]]);
  expect(result.weights).toBeUndefined();
});
