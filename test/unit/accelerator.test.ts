import { delay } from "es-toolkit";
import { expect, test } from "vitest";
import { Accelerator } from "../../src/offscreen/worker/accelerator.ts";
import { floats } from "../../src/onnx/tensor.ts";

const encoder = (from, values, ms) => ({
  encode: () => delay(ms).then(() => ({ from, tokens: floats(values) })),
  close: () => undefined,
});

async function tried(gpu) {
  const accelerator = new Accelerator(encoder("cpu", [1, 2], 150), async () => gpu);
  await accelerator.encode({}, "low");
  await accelerator.trial;
  return accelerator;
}

test.each([
  ["right and faster", encoder("gpu", [1, 2], 0), "gpu"],
  ["wrong", encoder("gpu", [2, -1], 0), "cpu"],
  ["giving NaN", encoder("gpu", [NaN, 2], 0), "cpu"],
  ["slower", encoder("gpu", [1, 2], 400), "cpu"],
  ["absent", undefined, "cpu"],
])("with a GPU that is %s", async (_, gpu, used) =>
  expect((await (await tried(gpu)).encode({}, "full")).from).toBe(used),
);

test("a lost device hands the picture back to the CPU", async () => {
  const gpu = encoder("gpu", [1, 2], 0);
  const accelerator = await tried(gpu);
  gpu.encode = () => Promise.reject(new Error("Device lost"));
  expect((await accelerator.encode({}, "low")).from).toBe("cpu");
  expect((await accelerator.encode({}, "full")).from).toBe("cpu");
});

test("the GPU gets one run at a time", async () => {
  let [running, most] = [0, 0];
  const gpu = encoder("gpu", [1, 2], 5);
  const { encode } = gpu;
  gpu.encode = () => {
    most = Math.max(most, ++running);
    return encode().finally(() => running--);
  };
  const accelerator = await tried(gpu);
  const results = await Promise.all(["low", "full", "low"].map((resolution) => accelerator.encode({}, resolution)));
  expect([results.map(({ from }) => from), most]).toEqual([["gpu", "gpu", "gpu"], 1]);
});
