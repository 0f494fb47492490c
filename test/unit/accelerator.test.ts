import { delay } from "es-toolkit";
import { expect, test } from "vitest";
import { Accelerator } from "../../src/offscreen/worker/accelerator.ts";
import { floats } from "../../src/onnx/tensor.ts";

const eyes = (from, values, ms) => {
  const look = async () => delay(ms).then(() => ({ from, tokens: floats(values) }));
  return { glance: look, study: look, close: () => undefined };
};

async function tried(gpu) {
  const accelerator = new Accelerator(eyes("cpu", [1, 2], 150), async () => gpu);
  await accelerator.glance();
  await accelerator.trial;
  return accelerator;
}

test.each([
  ["right and faster", eyes("gpu", [1, 2], 0), "gpu"],
  ["wrong", eyes("gpu", [2, -1], 0), "cpu"],
  ["giving NaN", eyes("gpu", [NaN, 2], 0), "cpu"],
  ["slower", eyes("gpu", [1, 2], 400), "cpu"],
  ["absent", undefined, "cpu"],
])("with a GPU that is %s", async (_, gpu, used) => expect((await (await tried(gpu)).study()).from).toBe(used));

test("a lost device hands the picture back to the CPU", async () => {
  const gpu = eyes("gpu", [1, 2], 0);
  const accelerator = await tried(gpu);
  gpu.glance = () => Promise.reject(new Error("Device lost"));
  expect((await accelerator.glance()).from).toBe("cpu");
  expect((await accelerator.study()).from).toBe("cpu");
});
