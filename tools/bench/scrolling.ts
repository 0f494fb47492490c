/** What scrolling costs a page's own thread, with the extension at work and with it switched off. */
import { delay, range } from "es-toolkit";
import type { Page } from "puppeteer-core";
import { callBackground } from "../harness/calls.ts";
import type { TableRow } from "../metrics/report.ts";
import type { BenchPage } from "./bench-page.ts";

const SIZES = [500, 50_000];
/** Lazy loading would cost the page itself more than all else, so the images share a few files instead. */
const ADDRESSES = 100;
const FRAMES = 300;
const PIXELS_PER_FRAME = 40;
const SETTLE_MS = 4000;

export async function scrollingCosts(stage: BenchPage, photos: Buffer[]): Promise<TableRow[]> {
  const own = await stage.browser.newPage();
  await own.goto(`chrome-extension://${stage.id}/options.html`);
  await stage.page.bringToFront();
  const tabId = await own.evaluate(async () => (await chrome.tabs.query({ active: true }))[0].id);
  const rows: TableRow[] = [];
  for (const count of SIZES) {
    for (const alt of ["", "Written by its author"]) {
      const image = (index: number): string =>
        `<article><img src="${stage.addressOf(photos[index % photos.length])}?${index % ADDRESSES}" ${alt && `alt="${alt}"`} width="400" height="300"></article>`;
      const costs: number[] = [];
      for (const mode of ["off", "auto"]) {
        await callBackground(own, "changeSite", { tabId, site: { mode } });
        await stage.page.reload();
        await stage.page.$eval("body", (body, html) => void (body.innerHTML = html), range(count).map(image).join(""));
        await delay(SETTLE_MS);
        costs.push(await millisecondsPerFrame(stage.page));
      }
      const [without, withUs] = costs;
      rows.push({
        Images: count,
        "Alt text": alt ? "yes" : "no",
        "Off, ms": without,
        "On, ms": withUs,
        "Ours, ms": withUs - without,
      });
    }
  }
  return rows;
}

/** In the thread's own time, since the model has the cores meanwhile. It starts in the middle, far from what was seen first. */
async function millisecondsPerFrame(page: Page): Promise<number> {
  const session = await page.createCDPSession();
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async (): Promise<number> =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")!.value;
  const before = await spent();
  await page.evaluate(
    async (frames, pixels) => {
      scrollTo(0, document.body.scrollHeight / 2);
      for (let frame = 0; frame < frames; frame++)
        await new Promise(requestAnimationFrame).then(() => scrollBy(0, pixels));
    },
    FRAMES,
    PIXELS_PER_FRAME,
  );
  const after = await spent();
  await session.detach();
  return (1000 * (after - before)) / FRAMES;
}
