/** How the extension keeps up with a reader, and with a long day. */
import { delay, range } from "es-toolkit";
import sharp from "sharp";
import { percent } from "../metrics/report.ts";
import type { BenchPage } from "./bench-page.ts";
import { meme, timePanel, timePopup } from "./features.ts";

const READING_MS = 3000;
const FEED_LENGTH = 40;
const SAMPLE_MS = 200;
const IDLE_MS = 200_000;

/** Each has bytes of its own, so no cache has seen it. */
const unseen = (photos: Buffer[], index: number): Promise<Buffer> =>
  sharp(photos[index % photos.length])
    .resize(401 + index)
    .jpeg()
    .toBuffer();

async function fill(stage: BenchPage, addresses: string[]): Promise<void> {
  const html = addresses.map(
    (src) => `<article style="height:100vh"><img loading="lazy" src="${src}" width="500" height="380"></article>`,
  );
  await stage.page.$eval("body", (body, markup) => (body.innerHTML = markup), html.join(""));
}

/** Scrolls to a picture, and says whether it had its caption by then. */
async function arriveAt(stage: BenchPage, index: number): Promise<boolean> {
  const selector = `article:nth-child(${index + 1}) img`;
  const isNamed = await stage.hasCaption(selector);
  await stage.page.$eval(selector, (image) => image.scrollIntoView());
  return isNamed;
}

/** The engine is warm, as the first description has a figure of its own. */
export async function readFeed(stage: BenchPage, photos: Buffer[]): Promise<Record<string, number>> {
  await stage.describe(photos[0]);
  const files = await Promise.all(range(FEED_LENGTH + 1).map((index) => unseen(photos, 400 + index)));
  await fill(
    stage,
    files.map((file) => stage.addressOf(file)),
  );
  const named: boolean[] = [];
  for (const index of range(1, files.length)) named.push(await delay(READING_MS).then(() => arriveAt(stage, index)));
  return { "Named on arrival at one photo every 3 s, %": percent(named) };
}

/** The engine's share is what the extension's process holds above its size at the start. */
export async function soak(stage: BenchPage, photos: Buffer[], count: number): Promise<Record<string, number>> {
  const before = await stage.memory();
  const peakDuring = async (work: () => Promise<unknown>): Promise<number> => {
    const samples: Promise<number>[] = [];
    const timer = setInterval(() => samples.push(stage.memory()), SAMPLE_MS);
    await work().finally(() => clearInterval(timer));
    return Math.max(...(await Promise.all(samples))) - before;
  };
  const few = photos.slice(0, 3);
  const describeAll = async (files: Promise<Buffer>[]): Promise<void> => {
    for (const file of files) await stage.describe(await file);
  };
  return {
    "Extension process before the first picture, MB": before,
    "Engine's peak while loading, MB": await peakDuring(() => stage.describe(photos[0])),
    [`Over ${count} pictures`]: await peakDuring(() => describeAll(range(count).map((index) => unseen(photos, index)))),
    "Over memes": await peakDuring(() => describeAll(few.map(meme))),
    "Over “Describe more” and questions": await peakDuring(() => timePanel(stage, few)),
    "Over corrections and learning": await peakDuring(() => timePopup(stage, few)),
    "After 200 idle seconds": (await delay(IDLE_MS).then(() => stage.memory())) - before,
  };
}
