import { expect, test } from "vitest";
import { nameMatching, targetAt, useBrowser } from "./support.ts";

// 200 MB for WebAssembly, which is less than the decoder alone.
const world = useBrowser("chrome", { launchOptions: () => ({ args: ["--js-flags=--wasm-max-mem-pages=3200"] }) });

test("with too little memory, images say so and the model is not started again", async () => {
  await nameMatching(await world.open(`<img src="/photo/cat">`), "img", /not enough memory/);
  const host = await (await targetAt(world.browser, "/offscreen.html")).asPage();
  const started = [];
  host.on("workercreated", (worker) => started.push(worker.url()));
  await nameMatching(await world.open(`<img src="/photo/coffee">`), "img", /not enough memory/);
  expect(started).toEqual([]);
});
