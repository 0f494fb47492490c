import esbuild from "esbuild";
import { expect, test } from "vitest";
import { resize } from "../../src/image/picture.ts";
import { weightsOf } from "../../src/models/base/files.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { agreement, MIN_AGREEMENT } from "../../src/offscreen/worker/accelerator.ts";
import { floats } from "../../src/onnx/tensor.ts";
import { launch } from "../../tools/harness/launch.ts";

test(
  "the vision tower gives the same tokens on WebGPU, and a software adapter is passed over",
  { timeout: 240_000 },
  async () => {
    const picture = resize(await readPicture("demo/photos/cat.jpg"), 256, 256);
    const { outputFiles } = await esbuild.build({
      entryPoints: ["src/offscreen/worker/gpu.ts"],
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
            .encode({ width: 256, height: 256, data: Uint8ClampedArray.from(data) }, "low");
          return [...encoding.tokens.data];
        },
        [...picture.data],
      );
      const student = await weightsOf(modelFiles, "student.safetensors");
      const likeness = async (form) =>
        agreement(
          { tokens: floats(tokens) },
          await (await CAPTIONER.loadEncoder(nodeRuntime, modelFiles, student, form)).encode(picture, "low"),
        );
      expect(await likeness("gpu")).toBeGreaterThan(0.9999);
      expect(await likeness("cpu")).toBeGreaterThan(MIN_AGREEMENT);
    } finally {
      await browser.close();
    }
  },
);
