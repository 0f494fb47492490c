/** A browser with the extension, and a page into which the benchmark drops pictures. */
import { delay } from "es-toolkit";
import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import type { Browser, Page } from "puppeteer-core";
import messages from "../../_locales/en/messages.json" with { type: "json" };
import { ROOT } from "../build/extension.ts";
import type { BrowserName } from "../build/manifest.ts";
import { launch } from "../harness/launch.ts";
import { heard } from "../harness/listen.ts";
import { servePictures } from "../harness/serve.ts";

/** Each look at the accessibility tree takes time from the engine. */
const LISTEN_MS = 100;
const PATIENCE_MS = 180_000;

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export class BenchPage {
  private constructor(
    readonly browser: Browser,
    readonly id: string,
    readonly page: Page,
    readonly addressOf: (file: Buffer) => string,
    readonly close: () => Promise<void>,
  ) {}

  static async open(name: BrowserName): Promise<BenchPage> {
    const site = await servePictures();
    const { browser, id } = await launch(name, path.join(ROOT, "dist", name), { throttled: true });
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(site.url);
    await page.bringToFront();
    return new BenchPage(browser, id, page, site.addressOf, () => browser.close().finally(site.close));
  }

  /** From a picture's arrival in the page to its name in the accessibility tree. */
  describe(file: Buffer, query = ""): Promise<number> {
    const src = this.addressOf(file) + query;
    return timed(async () => {
      await this.page.$eval("body", (body, html) => (body.innerHTML = html), `<img src="${src}" width="500">`);
      await this.renamed("");
    });
  }

  /** The same, and the time to its caption, which comes first where there is text to read. Chromium only. */
  async describeInStages(file: Buffer): Promise<{ caption: number; whole: number }> {
    await this.page.$eval("body", (body) => body.replaceChildren());
    const [start, whole] = [performance.now(), this.describe(file)];
    do await Promise.race([whole, delay(LISTEN_MS)]);
    while (!(await this.hasCaption("img")));
    return { caption: performance.now() - start, whole: await whole };
  }

  async hasCaption(selector: string): Promise<boolean> {
    return (await heard(this.page, selector)).name.startsWith(messages.marker.message);
  }

  /** The same by the page's own clock. Asking Firefox for a computed name takes longer than a cached picture does. */
  describeInPage(file: Buffer, query: string): Promise<number> {
    return this.page.evaluate(
      async (src) => {
        const start = performance.now();
        document.body.innerHTML = `<img src="${src}" width="500">`;
        await new Promise((named) =>
          new MutationObserver(named).observe(document.images[0], { attributeFilter: ["alt"] }),
        );
        return performance.now() - start;
      },
      this.addressOf(file) + query,
    );
  }

  /** `alt` is written together with the name, and can be awaited without polling. */
  async renamed(from: string): Promise<void> {
    const alt = await this.page.waitForFunction(
      `(({ alt }) => alt !== ${JSON.stringify(from)} && alt)(document.images[0])`,
      {
        polling: "mutation",
      },
    );
    await this.page.$(`::-p-aria([name=${JSON.stringify(await alt.jsonValue())}])`);
  }

  /** Resident megabytes of Chromium's extension process, which holds the engine. It needs `ps`, which Windows lacks. */
  async memory(): Promise<number> {
    const processes = (await promisify(execFile)("ps", ["-Aww", "-o", "rss=,args="])).stdout.split("\n");
    const profile = this.browser.process()!.spawnargs.find((argument) => argument.startsWith("--user-data-dir"))!;
    return (
      Math.max(
        ...processes.filter((line) => line.includes("--extension-process") && line.includes(profile)).map(parseFloat),
      ) / 1024
    );
  }
}
