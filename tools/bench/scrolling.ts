/** What scrolling costs a page's own thread, with the extension at work and with it switched off. */
import { delay, range, sumBy } from "es-toolkit";
import type { Page } from "puppeteer-core";
import { callBackground } from "../harness/calls.ts";
import type { TableRow } from "../metrics/report.ts";
import type { BenchPage } from "./bench-page.ts";

interface Scene {
  count: number;
  isLazy: boolean;
  alt: string;
}

/** Milliseconds for each frame. `watch` is the part in which the browser looks for lazy images that have come near. */
type Cost = Record<"all" | "watch" | "script", number>;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds of the thread's own time, since the model has the cores meanwhile. */
  tdur?: number;
}

const SCENES: Scene[] = [false, true].flatMap((isLazy) =>
  [500, 50_000].flatMap((count) => ["", "Written by its author"].map((alt) => ({ count, isLazy, alt }))),
);
/** Images that are not lazy all load, so they share a few files. */
const EAGER_ADDRESSES = 100;
const FRAMES = 100;
const PIXELS_PER_FRAME = 40;
/** The page has loaded, and we have found its pictures, once some seconds in a row each hold less work than this. */
const CALM = { ms: 50, seconds: 2 };
const TRACED = ["-*", "devtools.timeline", "disabled-by-default-devtools.timeline", "v8.execute"];

export async function scrollingCosts(stage: BenchPage, photos: Buffer[]): Promise<TableRow[]> {
  const own = await stage.browser.newPage();
  await own.goto(`chrome-extension://${stage.id}/options.html`);
  await stage.page.bringToFront();
  const tabId = await own.evaluate(async () => (await chrome.tabs.query({ active: true }))[0].id);
  const addresses = photos.map(stage.addressOf);
  const rows: TableRow[] = [];
  for (const scene of SCENES) {
    const costs: Cost[] = [];
    for (const mode of ["off", "auto"]) {
      await callBackground(own, "changeSite", { tabId, site: { mode } });
      // A tab of its own, since letting go of 50,000 images would keep the next page's thread busy.
      const page = await stage.browser.newPage();
      await page.goto(stage.page.url());
      await page.$eval("body", (body, html) => void (body.innerHTML = html), htmlOf(scene, addresses));
      costs.push(await scrollingCost(page));
      await page.close();
    }
    const [off, on] = costs;
    rows.push({
      Images: scene.count,
      Lazy: scene.isLazy ? "yes" : "no",
      "Alt text": scene.alt ? "yes" : "no",
      "Off, ms": off.all,
      "On, ms": on.all,
      "More, watch aside, ms": on.all - on.watch - (off.all - off.watch),
      "Our scripts, ms": on.script - off.script,
    });
  }
  return rows;
}

function htmlOf({ count, isLazy, alt }: Scene, addresses: string[]): string {
  const attributes = `${isLazy ? 'loading="lazy"' : ""} ${alt && `alt="${alt}"`} width="400" height="300"`;
  const addressAt = (index: number): string =>
    `${addresses[index % addresses.length]}?${isLazy ? index : index % EAGER_ADDRESSES}`;
  return range(count)
    .map((index) => `<article><img ${attributes} src="${addressAt(index)}"></article>`)
    .join("");
}

/** It starts in the middle, far from what was seen first. */
async function scrollingCost(page: Page): Promise<Cost> {
  await untilCalm(page);
  await page.tracing.start({ categories: TRACED });
  await page.evaluate(
    async (frames, pixels) => {
      scrollTo(0, document.body.scrollHeight / 2);
      for (let frame = 0; frame < frames; frame++)
        await new Promise(requestAnimationFrame).then(() => scrollBy(0, pixels));
    },
    FRAMES,
    PIXELS_PER_FRAME,
  );
  const events: TraceEvent[] = JSON.parse(new TextDecoder().decode(await page.tracing.stop())).traceEvents;
  const { pid, tid } = events.find(({ name }) => name === "ScrollLayer")!;
  const onThread = events.filter((event) => event.pid === pid && event.tid === tid);
  const spentIn = (wanted: string): number =>
    sumBy(onThread, ({ name, tdur = 0 }) => (name === wanted ? tdur : 0)) / 1000 / FRAMES;
  return {
    all: spentIn("RunTask"),
    watch: spentIn("IntersectionObserverController::computeIntersections"),
    script: spentIn("FunctionCall") + spentIn("RunMicrotasks"),
  };
}

async function untilCalm(page: Page): Promise<void> {
  const session = await page.createCDPSession();
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async (): Promise<number> =>
    1000 * (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")!.value;
  for (let calm = 0; calm < CALM.seconds;) {
    const before = await spent();
    await delay(1000);
    calm = (await spent()) - before < CALM.ms ? calm + 1 : 0;
  }
}
