/** The shipped GPU worker on SwiftShader, with the real weights cut to their first layers. */
import { mapValues, memoize, omit } from "es-toolkit";
import esbuild from "esbuild";
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { resize } from "../../src/image/picture.ts";
import { packFor, weightsOf } from "../../src/models/base/files.ts";
import { rowsOf } from "../../src/models/base/rows.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { loadSiglipTower } from "../../src/models/siglip/image-encoder.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { agrees, cosine } from "../../src/offscreen/worker/agreement.ts";
import { kindOf } from "../../src/offscreen/worker/run-kind.ts";
import { floats, zeros } from "../../src/onnx/tensor.ts";
import { PointerRows } from "../../src/pipeline/caption/pointer.ts";
import { launch } from "../../tools/harness/launch.ts";
import { shallowPack } from "../fixtures/shallow-pack.ts";

/** Five layers have more keys and values than one shader may bind. */
const LAYERS = {
  "vision.int8": 1,
  "student.safetensors": 1,
  "namer.int8": 1,
  "decoder.int8": 5,
  "caption.safetensors": 5,
};
const shallow = memoize(async (name) => shallowPack(await modelFiles(name), LAYERS[name]));
const files = async (name) => (name in LAYERS ? (await shallow(name)).slice() : modelFiles(name));
const picture = resize(await readPicture("demo/photos/cat.jpg"), 256, 256);
const extension = await mkdtemp(path.join(tmpdir(), "altogether-gpu-"));
let browser, page;

beforeAll(async () => {
  await cp("dist/chrome", extension, { recursive: true, filter: (file) => path.basename(file) !== "models" });
  await mkdir(path.join(extension, "models"));
  for (const name of Object.keys(LAYERS)) await writeFile(path.join(extension, "models", name), await shallow(name));
  const { outputFiles } = await esbuild.build({
    entryPoints: ["src/offscreen/worker/gpu.ts"],
    bundle: true,
    write: false,
    globalName: "gpu",
  });
  const launched = await launch("chrome", extension, {
    args: ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"],
  });
  ({ browser } = launched);
  page = await browser.newPage();
  await page.goto(`chrome-extension://${launched.id}/manifest.json`);
  await page.evaluate(`${outputFiles[0].text}; globalThis.gpu = gpu`);
});

afterAll(async () => {
  await browser?.close();
  await rm(extension, { recursive: true });
});

/** Starts all the runs at once, so they must queue. */
async function onGpu(name, inputs) {
  const json = JSON.stringify(inputs, (_, value) =>
    ArrayBuffer.isView(value) ? { type: value.constructor.name, values: [...value] } : value,
  );
  const results = await page.evaluate(
    async (name, json) => {
      const inputs = JSON.parse(json, (_, value) => (value.type ? globalThis[value.type].from(value.values) : value));
      const { run, close } = gpu.startGpuWorker(name);
      const results = await Promise.all(inputs.map(run)).finally(close);
      return results.map((outputs) => Object.entries(outputs).map(([output, { data }]) => [output, [...data]]));
    },
    name,
    json,
  );
  return results.map((outputs) => mapValues(Object.fromEntries(outputs), (values) => floats(values)));
}

/** `exact` is from the GPU's own graph, run on the CPU. `rounded` is from the CPU's, which the self-check compares with. */
function expectRight(kind, outputs, exact, rounded) {
  expect(mapValues(outputs, ({ data }, name) => cosine(data, exact[name].data))).toEqual(
    mapValues(exact, () => expect.closeTo(1, 5)),
  );
  expect(agrees(kind, outputs, rounded)).toBe(true);
}

test("a software adapter is passed over", async () => {
  expect(await page.evaluate(async () => (await navigator.gpu.requestAdapter()).info.isFallbackAdapter)).toBe(true);
  expect(await page.evaluate(() => gpu.openGpu("vision"))).toBeUndefined();
});

test("the captioner's tower is right on WebGPU", async () => {
  const student = await weightsOf(files, "student.safetensors");
  const by = async (device) =>
    (await CAPTIONER.loadEncoder(nodeRuntime, files, student, device)).encode(picture, "low");
  const [outputs] = await onGpu("vision", [{ picture, resolution: "low" }]);
  expectRight("vision low", outputs, await by("gpu"), await by("cpu"));
});

test("SigLIP's tower is right on WebGPU", async () => {
  const by = async (device) =>
    (await loadSiglipTower(nodeRuntime, await packFor(files, "namer.int8", device), device))(picture);
  const [outputs] = await onGpu("namer", [picture]);
  expectRight("namer", outputs, await by("gpu"), await by("cpu"));
});

test("the decoder is right on WebGPU, keeps its cache there, and takes turns between decodings", async () => {
  const steps = [];
  const recording = (_, cpu) => async (input) => {
    const rounded = await cpu(input);
    steps.push({ input, rounded });
    return rounded;
  };
  const model = await CAPTIONER.load(nodeRuntime, files, { accelerate: recording });
  const image = floats(model.tokenizer.embed(1000), [1, model.spec.sizes.tokenWidth]);
  const [caption, answer] = [await model.continue(image), await model.continue(image)];
  const rows = new PointerRows(model);
  steps.length = 0;
  const [{ path: after }] = await caption.extend([{ after: caption.start, rows: rows.prompt() }]);
  const [beam] = await caption.extend([500, 600, 700].map((id) => ({ after, rows: [rows.word(id, 1)] })));
  await answer.extend([{ after: answer.start, rows: rowsOf(model.tokenizer, [800]) }]);
  await caption.extend([{ after: beam.path, rows: [rows.word(900, 1)] }]);

  const inputs = steps.map(({ input }) => input);
  // The second step can be right only if the GPU still has the cache of the first.
  const results = await onGpu("decoder", inputs.with(1, { ...inputs[1], cache: zeros(...inputs[1].cache.dims) }));
  const { graph, outputs } = await CAPTIONER.gpuDecoderGraph(files);
  const session = await nodeRuntime(graph, outputs);
  let grown;
  for (const [index, { feeds, cache }] of inputs.entries()) {
    const exact = await session.run({ ...feeds, cache: index === 1 ? grown : cache });
    ({ grown } = exact);
    expectRight(kindOf(inputs[index]), results[index], omit(exact, ["grown"]), steps[index].rounded);
  }
});
