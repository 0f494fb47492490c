import esbuild from "esbuild";
import { expect, test } from "vitest";
import { modelFiles } from "../../src/cli/model-files.ts";
import { nodeRuntime } from "../../src/cli/node-runtime.ts";
import { readPicture } from "../../src/cli/picture-file.ts";
import { launch } from "../../src/harness/launch.ts";
import { Safetensors } from "../../src/networks/safetensors.ts";
import { floats } from "../../src/networks/tensor.ts";
import { agreement, MIN_AGREEMENT } from "../../src/offscreen/accelerator.ts";
import { Encoder } from "../../src/pipeline/encoder.ts";
import { resize } from "../../src/pipeline/picture.ts";

test(
  "the vision tower gives the same tokens on WebGPU, and a software adapter is passed over",
  { timeout: 240_000 },
  async () => {
    const picture = resize(await readPicture("demo/photos/cat.jpg"), 256, 256);
    const { outputFiles } = await esbuild.build({
      entryPoints: ["src/offscreen/gpu.ts"],
      bundle: true,
      write: false,
      globalName: "gpu",
    });
    const { browser, id } = await launch("chrome", "dist/chrome", {
      args: ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"],
    });
    try {
      const page = await browser.newPage();
      await page.goto(`chrome-extension://${id}/welcome.html`);
      await page.evaluate(`${outputFiles[0].text}; globalThis.gpu = gpu`);
      expect(await page.evaluate(() => gpu.openGpu())).toBeUndefined();
      const tokens = await page.evaluate(
        async (data) => {
          const encoding = await gpu
            .startGpuWorker()
            .glance({ width: 256, height: 256, data: Uint8ClampedArray.from(data) });
          return [...encoding.tokens.data];
        },
        [...picture.data],
      );
      const pack = new Safetensors(await modelFiles("vision.int8"));
      const student = new Safetensors(await modelFiles("student.safetensors")).weights();
      const likeness = async (form) =>
        agreement(
          { tokens: floats(tokens) },
          await (await Encoder.load(nodeRuntime, pack, student, form)).glance(picture),
        );
      expect(await likeness("gpu")).toBeGreaterThan(0.9999);
      expect(await likeness("cpu")).toBeGreaterThan(MIN_AGREEMENT);
    } finally {
      await browser.close();
    }
  },
);
