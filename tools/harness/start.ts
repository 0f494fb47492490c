import { delay } from "es-toolkit";
import { readFile } from "node:fs/promises";
import path from "node:path";
import type { ElementHandle, Page } from "puppeteer-core";
import messages from "../../_locales/en/messages.json" with { type: "json" };
import { runCommand } from "../../src/node/command.ts";
import { buildExtension, ROOT } from "../build/extension.ts";
import { until } from "./drive.ts";
import { findBrowser } from "./find-browser.ts";
import { checkBrowser, launch, launchForPerson } from "./launch.ts";
import { placesFor } from "./places.ts";
import { serve } from "./serve.ts";

const PATIENCE_MS = 600_000;

await runCommand("npm start", async () => {
  const program = await findBrowser("chrome");
  await checkBrowser(program);
  console.error(`Using ${program}`);
  const { extension, profile } = placesFor(program);
  await buildExtension("chrome", extension);
  const demo = await serve(({ url }, response) => {
    const photo = /^\/photos\/\w+\.jpg$/.exec(url!)?.[0];
    response.setHeader("content-type", photo ? "image/jpeg" : "text/html; charset=utf-8");
    readFile(path.join(ROOT, "demo", photo ?? "index.html")).then(
      (file) => response.end(file),
      () => response.writeHead(404).end(),
    );
  });
  const hasDisplay = process.platform !== "linux" || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  await (hasDisplay ? openDemo : printDemo)(extension, profile, `http://localhost:${demo.port}/`).finally(demo.close);
});

async function openDemo(extension: string, profile: string, url: string): Promise<void> {
  const browser = await launchForPerson(extension, profile, url);
  console.error("The demo is open, and Altogether works on any site in that browser. Close the browser to stop.");
  await new Promise((closed) => browser.once("disconnected", closed));
}

async function printDemo(extension: string, profile: string, url: string): Promise<void> {
  const { browser } = await launch("chrome", extension, { profile });
  try {
    const [page] = await browser.pages();
    await page.goto(url);
    await page.bringToFront();
    console.error("There is no display, so the demo's descriptions will be printed when all are ready.");
    for (const name of await namesOn(page)) console.log(name);
  } finally {
    await browser.close();
  }
}

function isFinal(name: string): boolean {
  return name.includes(" ") && ![messages.waiting, messages.stillReading].some(({ message }) => name.endsWith(message));
}

/** What a screen reader would say for each photo, once none is waiting. */
function namesOn(page: Page): Promise<string[]> {
  const nameOf = async (root: ElementHandle): Promise<string> =>
    (await page.accessibility.snapshot({ root, interestingOnly: false }))?.name ?? "";
  return until(async () => {
    await delay(250);
    const names = await Promise.all((await page.$$("img")).map(nameOf));
    return names.every(isFinal) ? names : undefined;
  }, PATIENCE_MS).catch((cause: unknown) => {
    throw new Error(`The demo's photos were not described within ${PATIENCE_MS / 60_000} minutes.`, { cause });
  });
}
