/** Times each feature through the interface that readers use. */
import { mapValues, median, medianBy } from "es-toolkit";
import sharp from "sharp";
import type { EngineState } from "../../src/shared/protocol.ts";
import { describeMore, openPopup, panelOf, press, textOf, until } from "../harness/drive.ts";
import { timed, type BenchPage } from "./bench-page.ts";
import { timeCorrection } from "./corrections.ts";

export type Timings = Record<string, number>;

export async function medianOf<Item>(items: Item[], time: (item: Item) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (const item of items) times.push(await time(item));
  return median(times);
}

export const sized = (photo: Buffer, width: number, height: number): Promise<Buffer> =>
  sharp(photo).resize(width, height, { fit: "fill" }).jpeg({ quality: 90 }).toBuffer();

export function meme(photo: Buffer): Promise<Buffer> {
  const line = (y: number, text: string): string => `<text x="300" y="${y}">${text}</text>`;
  const style =
    'font-family="sans-serif" font-weight="bold" font-size="40" fill="white" stroke="black" text-anchor="middle"';
  const words = `<svg width="600" height="450" ${style}>${line(55, "WHEN THE MEETING")}${line(425, "WAS AN EMAIL")}</svg>`;
  return sharp(photo)
    .resize(600, 450)
    .composite([{ input: Buffer.from(words) }])
    .jpeg()
    .toBuffer();
}

/** Medians of the time to the caption, and to the name with any text. */
async function inStages(stage: BenchPage, name: string, files: Buffer[]): Promise<Timings> {
  const times: Awaited<ReturnType<BenchPage["describeInStages"]>>[] = [];
  for (const file of files) times.push(await stage.describeInStages(file));
  return {
    [`${name}: its caption`]: medianBy(times, ({ caption }) => caption),
    [`${name}: with any text`]: medianBy(times, ({ whole }) => whole),
  };
}

export const timeFeed = async (stage: BenchPage, [first, ...photos]: Buffer[]): Promise<Timings> => ({
  "First description after the browser starts": await stage.describe(first),
  ...(await inStages(stage, "A picture, warm", photos)),
});

export const timeFirefox = async (stage: BenchPage, [first, ...photos]: Buffer[]): Promise<Timings> => ({
  "First description after the browser starts": await stage.describe(first),
  "A picture, warm, with any text": await medianOf(photos, (photo) => stage.describe(photo)),
  "A picture seen before": await medianOf(photos, (photo) => stage.describeInPage(photo, "?again")),
});

/** For photos that have been described. */
export async function timeSizes(stage: BenchPage, photos: Buffer[]): Promise<Timings> {
  return {
    "A picture seen before, at a new address": await medianOf(photos, (photo) => stage.describe(photo, "?again")),
    "A thumbnail": await medianOf(photos, async (photo) => stage.describe(await sized(photo, 160, 120))),
    "A 12-megapixel photo": await medianOf(photos, async (photo) => stage.describe(await sized(photo, 4000, 3000))),
    ...(await inStages(stage, "A meme", await Promise.all(photos.map(meme)))),
  };
}

export async function timeStages(stage: BenchPage, photos: Buffer[]): Promise<Timings> {
  const own = await stage.browser.newPage();
  await own.goto(`chrome-extension://${stage.id}/welcome.html`);
  await stage.page.bringToFront();
  const laps: EngineState["stages"][] = [];
  for (const photo of photos) {
    await stage.describe(await sized(photo, 640, 480));
    laps.push(
      (await own.evaluate(() => chrome.runtime.sendMessage({ target: "hostInternal", name: "state" }))).value.stages,
    );
  }
  await own.close();
  return mapValues(laps[0], (_, name) => median(laps.map((lap) => lap[name] ?? 0)));
}

export async function timePanel(stage: BenchPage, photos: Buffer[]): Promise<Timings> {
  const [first, whole, question]: number[][] = [[], [], []];
  for (const photo of photos) {
    await stage.describe(await sized(photo, 600, 450));
    const start = performance.now();
    await describeMore(stage.page);
    const panel = await panelOf(stage.page);
    const lines = async (): Promise<number> => (await panel.$$(".description p")).length;
    await until(async () => (await lines()) > 1);
    first.push(performance.now() - start);
    await until(async () => (await textOf(panel, "[role=status]")) === "That is all.", 120_000);
    whole.push(performance.now() - start);
    const before = await lines();
    await panel.type(".ask input", "What is the weather like?");
    question.push(await timed(() => press(panel, "Ask").then(() => until(async () => (await lines()) > before))));
    await press(panel, "Close").catch(() => undefined);
  }
  return {
    "“Describe more”: its first passage, with opening the panel": median(first),
    "“Describe more”: all of it": median(whole),
    "A question after that": median(question),
  };
}

export async function timePopup(stage: BenchPage, photos: Buffer[]): Promise<Timings> {
  const [opening, level, saving, learning]: number[][] = [[], [], [], []];
  for (const photo of photos) {
    await stage.describe(await sized(photo, 620, 465));
    const start = performance.now();
    const popup = await openPopup(stage.page);
    await popup.waitForSelector(".pictures li");
    opening.push(performance.now() - start);

    for (const detail of ["1", "3"]) {
      const alt = await stage.page.$eval("img", (image) => image.alt);
      const time = await timed(async () => (await popup.$$("select"))[1].select(detail).then(() => stage.renamed(alt)));
      if (detail === "1") level.push(time);
    }

    const correction = await timeCorrection(popup, "Miso on a sunny afternoon.");
    saving.push(correction.saving);
    learning.push(correction.learning);
    await popup.close();
  }
  return {
    "Opening the popup": median(opening),
    "A change of level": median(level),
    "Saving a correction": median(saving),
    "Learning a correction": median(learning),
  };
}
