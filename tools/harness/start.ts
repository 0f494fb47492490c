import { delay } from "es-toolkit";
import { readFile } from "node:fs/promises";
import path from "node:path";
import type { ElementHandle, Page } from "puppeteer-core";
import messages from "../../_locales/en/messages.json" with { type: "json" };
import { runCommand } from "../../src/node/command.ts";
import { PATHS } from "../../src/node/model-files.ts";
import { buildExtension, ROOT } from "../build/extension.ts";
import { until } from "./drive.ts";
import { launch } from "./launch.ts";
import { serve } from "./serve.ts";

const PATIENCE_MS = 180_000;

await runCommand("npm start", async () => {
  const extension = path.join(ROOT, "dist/chrome");
  await buildExtension("chrome", extension);
  const headless = process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
  const profile = process.env.ALTOGETHER_PROFILE ?? path.join(PATHS.data, "profile");
  const { browser } = await launch("chrome", extension, { headless, profile });
  const demo = await serve(({ url }, response) => {
    const photo = /^\/photos\/\w+\.jpg$/.exec(url!)?.[0];
    response.setHeader("content-type", photo ? "image/jpeg" : "text/html; charset=utf-8");
    readFile(path.join(ROOT, "demo", photo ?? "index.html")).then(
      (file) => response.end(file),
      () => response.writeHead(404).end(),
    );
  });
  try {
    const [page] = await browser.pages();
    await page.goto(`http://localhost:${demo.port}/`);
    await page.bringToFront();
    if (headless) for (const name of await namesOn(page)) console.log(name);
    else {
      console.error("The demo is open. Close the browser to stop.");
      await new Promise((closed) => browser.once("disconnected", closed));
    }
  } finally {
    demo.close();
    await browser.close();
  }
});

/** What a screen reader would say for each photo, once none is waiting. */
function namesOn(page: Page): Promise<string[]> {
  const nameOf = async (root: ElementHandle): Promise<string> =>
    (await page.accessibility.snapshot({ root, interestingOnly: false }))?.name ?? "";
  return until(async () => {
    await delay(250);
    const names = await Promise.all((await page.$$("img")).map(nameOf));
    return names.every((name) => name.includes(" ") && name !== messages.waiting.message) ? names : undefined;
  }, PATIENCE_MS);
}
