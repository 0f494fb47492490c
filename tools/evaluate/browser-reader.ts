/** Takes descriptions from the built extension in Chromium, whose runtime rounds differently from Node's. */
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Answered, Description, Passage } from "../../src/shared/description.ts";
import type { Described, Opened, TabPictures } from "../../src/shared/protocol.ts";
import { buildExtension } from "../build/extension.ts";
import { callBackground, runJobIn } from "../harness/calls.ts";
import { until } from "../harness/drive.ts";
import { launch } from "../harness/launch.ts";
import { servePictures } from "../harness/serve.ts";
import { heardOf, type Reader } from "./reader.ts";

export async function browserReader(): Promise<Reader> {
  const extension = await mkdtemp(path.join(tmpdir(), "altogether-"));
  await buildExtension("chrome", extension);
  const site = await servePictures();
  const { browser, id } = await launch("chrome", extension);
  const [own, page] = [await browser.newPage(), await browser.newPage()];
  await own.goto(`chrome-extension://${id}/options.html`);
  await page.goto(site.url);
  await page.bringToFront();
  const tabId = await own.evaluate(async () => (await chrome.tabs.query({ active: true }))[0].id);
  let shown: string | undefined;

  return {
    async hear(file, detail, questions, wantsMore, language = "en") {
      await callBackground(own, "changeSite", { tabId, site: { mode: "request", detail } });
      if (file !== shown) {
        await page.$eval("html", (html, language) => void (html.lang = language), language);
        const html = `<img src="${site.addressOf(await readFile((shown = file)))}" width="500">`;
        await page.$eval("body", (body, html) => void (body.innerHTML = html), html);
        await page.$eval("img", (image) => image.decode());
      }
      // The page hears of a new level a moment after it is stored.
      const opened = await until(async () => {
        const [{ id }] = (await callBackground<TabPictures>(own, "pictures", { tabId })).pictures;
        const request = { address: { tabId, frameId: 0 }, name: "open", payload: { id } };
        const reply = await callBackground<Opened>(own, "relay", request);
        return reply.wording.detail === detail ? reply : undefined;
      });
      const { key, wording } = opened;
      const { description } = opened.stillReading
        ? (await runJobIn<Described>(own, "finish", { key, wording })).value
        : opened;
      const more: Passage[] = [];
      for (let known = -1; wantsMore && more.length > known;) {
        known = more.length;
        const told = [...description.passages, ...more];
        more.push(...(await runJobIn<Description>(own, "more", { key, told, wording })).value.passages);
      }
      const answers: Answered[] = [];
      for (const question of questions) {
        const earlier = answers.at(-1)?.exchange;
        answers.push((await runJobIn<Answered>(own, "ask", { key, question, wording, earlier })).value);
      }
      return heardOf(description, answers, wantsMore ? more : undefined);
    },
    async close() {
      await browser.close().finally(site.close);
      await rm(extension, { recursive: true });
    },
  };
}
