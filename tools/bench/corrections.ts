/** The time to save, to learn and to delete one correction, beside few and many stored ones. */
import { median } from "es-toolkit";
import type { Page } from "puppeteer-core";
import sharp from "sharp";
import { openPopup, press, textOf, until } from "../harness/drive.ts";
import type { TableRow } from "../metrics/report.ts";
import { timed, type BenchPage } from "./bench-page.ts";

const STORED = [10, 100, 1000];
const ROUNDS = 3;

/** Corrects the page's picture in the popup. Learning is timed from the save until the engine is ready again. */
export async function timeCorrection(popup: Page, caption: string): Promise<{ saving: number; learning: number }> {
  await press(popup, "Open image 1");
  await press(popup, "Correct");
  await popup.waitForSelector("form .figure");
  await popup.$eval("textarea", (field) => field.select());
  await popup.keyboard.type(caption);
  const start = performance.now();
  await press(popup, "Save");
  await until(async () => (await textOf(popup, "[role=status]")).startsWith("Saved"));
  const saving = performance.now() - start;
  await untilReady(popup);
  return { saving, learning: performance.now() - start };
}

const untilReady = (page: Page): Promise<boolean> =>
  until(async () => {
    const reply = await page.evaluate(() => chrome.runtime.sendMessage({ target: "hostInternal", name: "state" }));
    return reply.value.phase === "ready" && !reply.value.waiting;
  }, 120_000);

/** Fills the database with copies of its learned corrections. Each has its own id and shade, and one in ten a word of its own. */
function seed(options: Page, total: number): Promise<void> {
  // A string, since the build's helpers for named functions do not exist in the page.
  return options.evaluate(`(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("altogether"));
    const names = ["corrections", "pictures", "lessons", "examples"];
    const transaction = database.transaction(names, "readwrite");
    const tables = names.map((name) => transaction.objectStore(name));
    const ids = await done(tables[0].getAllKeys());
    for (let count = ids.length; count < ${total}; count++) {
      const records = await Promise.all(tables.map((table) => done(table.get(ids[count % ids.length]))));
      const [correction, , lesson] = records;
      correction.shade = 60 + 120 * Math.random();
      correction.fingerprint.pixels.fill(correction.shade);
      correction.word = lesson.exemplars[0].word = count % 10 ? null : { text: "word" + count, isName: false };
      const id = crypto.randomUUID();
      records.forEach((record, index) => tables[index].put({ ...record, id }));
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    await chrome.runtime.sendMessage({ target: "hostInternal", name: "correctionsChanged" });
  })()`) as Promise<void>;
}

export async function correctionCosts(stage: BenchPage, photos: Buffer[]): Promise<TableRow[]> {
  let turn = 0;
  const correctOne = async (): ReturnType<typeof timeCorrection> => {
    // Each shape makes another picture.
    const photo = sharp(photos[(turn % ROUNDS) % photos.length]).resize(620, 400 + 20 * turn++, { fit: "fill" });
    await stage.describe(await photo.jpeg().toBuffer());
    const popup = await openPopup(stage.page);
    return timeCorrection(popup, "Photo: a zorvan in the sun.").finally(() => popup.close());
  };
  for (let round = 0; round < ROUNDS; round++) await correctOne();
  const rows: TableRow[] = [];
  for (const total of STORED) {
    const times: Record<"saving" | "learning" | "deleting", number>[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const open = async (): Promise<Page> => {
        const options = await stage.browser.newPage();
        await options.goto(`chrome-extension://${stage.id}/options.html`);
        return options;
      };
      let options = await open();
      await seed(options, total);
      await untilReady(options).finally(() => options.close());
      await stage.page.bringToFront();
      const own = await correctOne();
      options = await open();
      await options.waitForSelector(".correction");
      const deleting = await timed(async () => {
        await press(options, "Delete");
        await options.waitForSelector("::-p-text(Bring back)");
      });
      await options.close();
      times.push({ ...own, deleting });
    }
    const medianOf = (step: keyof (typeof times)[number]): number => Math.round(median(times.map((own) => own[step])));
    rows.push({
      Stored: total,
      "Saving, ms": medianOf("saving"),
      "Learning, ms": medianOf("learning"),
      "Deleting, ms": medianOf("deleting"),
    });
  }
  return rows;
}
