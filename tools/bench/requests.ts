/** Times what is described or done only on request. */
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Page } from "puppeteer-core";
import { command, textOf, until } from "../harness/drive.ts";
import { noticeMatching } from "../harness/listen.ts";
import { timed, type BenchPage } from "./bench-page.ts";
import { medianOf, sized, type Timings } from "./features.ts";

const described = (page: Page): Promise<unknown> => until(() => textOf(page, ".description p"));

export async function timeRequests(stage: BenchPage, photos: Buffer[]): Promise<Timings> {
  const { browser, page } = stage;
  const folder = await mkdtemp(path.join(tmpdir(), "altogether-"));
  /** Gives a picture to the page's file field, and waits for `heard`. */
  const give = async (to: Page, photo: Buffer, heard: () => Promise<unknown>): Promise<number> => {
    const file = path.join(folder, `${crypto.randomUUID()}.jpg`);
    await writeFile(file, photo);
    const field = await to.waitForSelector("input");
    return timed(() => field!.uploadFile(file).then(heard));
  };
  const timings = {
    "An attached picture": await medianOf(photos, async (photo) => {
      await page.reload();
      await stage.describe(photo);
      await page.$eval("body", (body) => (body.innerHTML = "<input type=file>"));
      return give(page, await sized(photo, 800, 600), () => noticeMatching(page, /Attached picture/));
    }),
    "The next picture": await medianOf(photos, async (photo) => {
      await stage.describe(photo);
      return timed(() => command(page, "next-picture").then(() => page.waitForSelector("img:focus")));
    }),
    "The visible tab, with opening its window": await medianOf(photos, async (photo) => {
      await stage.describe(photo);
      const start = performance.now();
      await command(page, "describe-tab");
      const own = await (await browser.waitForTarget((target) => target.url().includes("/describe.html#"))).asPage();
      await described(own);
      const time = performance.now() - start;
      return own.close().then(() => time);
    }),
    "A chosen file": await medianOf(photos, async (photo) => {
      const own = await browser.newPage();
      await own.goto(`chrome-extension://${stage.id}/describe.html`);
      return give(own, await sized(photo, 900, 675), () => described(own)).finally(() => own.close());
    }),
  };
  // The page would go on listing the last attachment.
  await Promise.all([page.reload(), page.bringToFront(), rm(folder, { recursive: true })]);
  return timings;
}
