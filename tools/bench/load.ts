/** How the extension keeps up with a reader, and with a long day. */
import { delay, range } from "es-toolkit";
import sharp from "sharp";
import { percent } from "../metrics/report.ts";
import type { BenchPage } from "./bench-page.ts";

const READING_MS = 3000;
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

/** Scrolls to a picture, and says whether it had its name by then. */
const arriveAt = (stage: BenchPage, index: number): Promise<boolean> =>
  stage.page.evaluate((at) => (document.images[at].scrollIntoView(), Boolean(document.images[at].alt)), index);

export async function readFeed(stage: BenchPage, photos: Buffer[]): Promise<Record<string, number>> {
  const files = await Promise.all(range(21).map((index) => unseen(photos, 400 + index)));
  await fill(
    stage,
    files.map((file) => stage.addressOf(file)),
  );
  const named: boolean[] = [];
  for (const index of range(1, files.length)) named.push(await delay(READING_MS).then(() => arriveAt(stage, index)));
  return { "Named on arrival at one photo every 3 s, %": percent(named) };
}

export async function soak(stage: BenchPage, photos: Buffer[], count: number): Promise<Record<string, number>> {
  const before = stage.memory();
  const memory: number[] = [];
  for (const index of range(count))
    memory.push(await stage.describe(await unseen(photos, index)).then(() => stage.memory()));
  await delay(IDLE_MS);
  return {
    "Extension process before the first picture, MB": before,
    "At the 30th description, MB": memory[29],
    [`At the ${count}th, MB`]: memory.at(-1)!,
    "At its peak, MB": Math.max(...memory),
    "After 200 idle seconds, MB": stage.memory(),
  };
}
