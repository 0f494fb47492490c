import { delay, range } from "es-toolkit";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import sharp from "sharp";
import { afterAll, describe, expect, test } from "vitest";
import { hugePng } from "../fixtures/huge-png.ts";
import { backgroundOf, heard, nameMatching, openPopup, photo, targetAt, textOf, until, useBrowser } from "./support.ts";

const FAILED = /could not be described/;
let seed = 0;
const fresh = (count) =>
  range(count)
    .map((index) => `<img id="p${index}" src="/photo/coffee?v=${seed++}" width="150">`)
    .join("");

describe("with the model", () => {
  const world = useBrowser();

  test("bad files get a clear state, and the queue goes on", async () => {
    const huge = await sharp({ create: { width: 12_000, height: 12_000, channels: 3, background: "red" } })
      .png({ compressionLevel: 1, palette: false })
      .toBuffer();
    const later = (misbehave) => (request, response) =>
      request.headers.accept.startsWith("image/") ? response.end(photo("cat")) : misbehave(response);
    const flood = (response) => {
      const chunk = Buffer.alloc(2 ** 20);
      let left = 200;
      const pump = () => (left-- && !response.destroyed ? response.write(chunk, pump) : response.end());
      pump();
    };
    const routes = {
      missing: [(_, response) => response.writeHead(404).end(), /missing/],
      text: [(_, response) => response.end("not a picture"), /not an image/],
      cut: [
        (_, response) => response.setHeader("cache-control", "max-age=60").end(photo("cat").subarray(0, 4000)),
        /cut off/,
      ],
      huge: [(_, response) => response.end(huge), /too large/],
      giant: [
        async (_, response) => response.setHeader("cache-control", "max-age=60").end(await hugePng()),
        /too large/,
      ],
      stalled: [later((response) => response.write("x")), /too long/],
      endless: [later(flood), /too large/],
    };
    for (const [name, [handler]] of Object.entries(routes)) world.routes.set(`/${name}`, handler);
    const images = Object.keys(routes).map(
      (name) =>
        `<img id="${name}" src="${world.url(name === "giant" ? "feed.test" : "cdn.test", `/${name}`)}" width="150" height="100">`,
    );
    const page = await world.open(images.join("") + fresh(1));
    await nameMatching(page, "#p0");
    for (const [name, [, reason]] of Object.entries(routes))
      expect(await nameMatching(page, `#${name}`, FAILED)).toMatch(reason);
  });

  test.each([
    ["the service worker", async () => (await backgroundOf(world.browser)).close()],
    [
      "the offscreen document",
      async () => (await backgroundOf(world.browser)).evaluate(() => chrome.offscreen.closeDocument()),
    ],
    [
      "the model's worker",
      async () => {
        const host = await (await targetAt(world.browser, "/offscreen.html")).asPage();
        const workers = await host.queryObjects(await host.evaluateHandle(() => Worker.prototype));
        await workers.evaluate((all) => all.forEach((worker) => worker.terminate()));
      },
    ],
  ])("every image is described after killing %s", async (_, kill) => {
    await (await world.ownPage("options.html")).waitForSelector("select");
    const page = await world.open(fresh(4));
    await nameMatching(page, "#p0");
    await kill();
    for (const index of range(4)) await nameMatching(page, `#p${index}`);
  });

  test("a worker that hangs is replaced", async () => {
    await nameMatching(await world.open(fresh(1)), "img");
    const host = await (await targetAt(world.browser, "/offscreen.html")).asPage();
    const worker = await until(async () => host.workers().find((candidate) => candidate.url().endsWith("/worker.js")));
    const expression = "void setTimeout(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0))";
    await worker.client.send("Runtime.evaluate", { expression });
    await nameMatching(await world.open(fresh(1)), "img", undefined, 90_000);
  });

  async function crash() {
    const host = await (await targetAt(world.browser, "/offscreen.html")).asPage();
    // No answer can come from a process that has died.
    void (await host.createCDPSession()).send("Page.crash").catch(() => undefined);
  }
  test.each([
    [
      "disabled",
      (settings) => settings.evaluate((id) => chrome.management.setEnabled(id, false), world.id),
      (id) => chrome.management.setEnabled(id, true),
    ],
    // Chromium unloads an extension whose process dies, and offers to reload it.
    ["killed", crash, (id) => chrome.developerPrivate.reload(id)],
  ])(
    "an extension that is %s gives the page back, and takes it up again when it returns",
    async (_, end, bringBack) => {
      const settings = await world.browser.newPage();
      world.opened.push(settings);
      await settings.goto("chrome://extensions");
      // Chromium reloads an unpacked extension only in developer mode.
      await settings.evaluate(() => chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true }));
      const page = await world.open(fresh(3));
      await nameMatching(page, "#p0");
      await end(settings);
      await nameMatching(page, "#p2", /^$/);
      await settings.evaluate(bringBack, world.id);
      await nameMatching(page, "#p2");
    },
  );

  test("twenty tabs are all described, beside a busy page", async () => {
    const pages = [];
    for (const index of range(20))
      pages.push(await world.open(`<img src="/photo/cat?v=${index % 4}">`, { host: `tab${index % 2}.test` }));
    await world.open(fresh(30));
    for (const page of pages) {
      await page.bringToFront();
      await nameMatching(page, "img");
    }
  });

  test("a feed of 5,000 images, scrolled fast, keeps the queue short and ends where the reader is", async () => {
    const page = await world.open(
      range(5000)
        .map((index) => `<p><img id="p${index}" loading="lazy" src="/photo/cat?v=${index}" width="300" height="200">`)
        .join(""),
    );
    const options = await world.ownPage("options.html");
    await page.bringToFront();
    for (const index of range(0, 5000, 250)) {
      await page.$eval(`#p${index}`, (image) => image.scrollIntoView());
      await delay(100);
      const { value } = await options.evaluate(() =>
        chrome.runtime.sendMessage({ target: "hostInternal", name: "state" }),
      );
      expect(value.waiting).toBeLessThanOrEqual(6);
    }
    await nameMatching(page, "#p4750");
    expect(await page.$$eval("img[alt]", (images) => images.length)).toBeLessThan(40);
  });

  test("after an update, open tabs carry on with one name an image", async () => {
    const page = await world.open(fresh(3));
    const name = await nameMatching(page, "#p0");
    const hostId = await page.$eval("#p0", (image) => image.getAttribute("aria-labelledby"));
    await world.browser.installExtension(path.resolve("dist/chrome"));
    await page.bringToFront();
    await until(() => page.$eval("#p0", (image, old) => image.getAttribute("aria-labelledby") !== old, hostId));
    await nameMatching(page, "#p2");
    await expect.poll(async () => (await heard(page, "#p0")).name, { timeout: 30_000 }).toBe(name);
  });
});

describe("with a model file missing", () => {
  const extension = mkdtempSync(path.join(tmpdir(), "altogether-"));
  cpSync("dist/chrome", extension, { recursive: true, filter: (file) => !file.endsWith(".int8") });
  afterAll(() => rmSync(extension, { recursive: true }));
  const world = useBrowser("chrome", { extension });

  test("the image and the popup both say so", async () => {
    const page = await world.open(fresh(1));
    await nameMatching(page, "img", /could not be described.*not installed/);
    const popup = await openPopup(page);
    await until(async () => /not installed/.test(await textOf(popup, ".state")));
  });
});
