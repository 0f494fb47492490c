import esbuild from "esbuild";
import { mkdtempSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import sharp from "sharp";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { ROOT } from "../../tools/build/extension.ts";
import { heard } from "../../tools/harness/listen.ts";
import { press, textOf, until } from "../../tools/harness/drive.ts";
import { launch } from "../../tools/harness/launch.ts";
import { serve } from "../../tools/harness/serve.ts";

export * from "../../tools/harness/drive.ts";
export * from "../../tools/harness/listen.ts";

export const DESCRIBED = /Appears to be: \S/;
const STILL_READING = "Still reading its text";
export const WAITING = "This image is being described.";
export const photo = (name) => readFileSync(path.join(ROOT, "demo/photos", `${name}.jpg`));

/** The same photo with other bytes, which no cache has seen. */
export const variant = (name, seed) =>
  sharp(photo(name))
    .resize(300 + (seed % 200))
    .jpeg({ quality: 70 + Math.floor(seed / 200) })
    .toBuffer();

/** White words on a colour, which tell one picture from another more surely than any scene. */
export const sign = (words, background = "#801c1c") =>
  sharp(
    Buffer.from(
      `<svg width="480" height="320"><text x="240" y="175" font-size="52" font-family="sans-serif" font-weight="bold" fill="white" text-anchor="middle">${words}</text></svg>`,
    ),
  )
    .flatten(background && { background })
    .png()
    .toBuffer();

/** A script for a page, with the packages that it imports. */
export async function bundled(contents, loader = "js") {
  const options = {
    stdin: { contents, loader, resolveDir: ROOT },
    bundle: true,
    write: false,
    minify: true,
    outdir: ".",
  };
  const { outputFiles } = await esbuild.build(options);
  return outputFiles
    .map(({ path, text }) =>
      path.endsWith(".css") ? `<style>${text}</style>` : `<script type="module">${text}</script>`,
    )
    .join("");
}

/**
 * A browser with the extension, and two servers that answer for every *.test host: `port` counts as the public
 * internet and `privatePort` as the reader's own machine.
 */
export function useBrowser(
  name = "chrome",
  { extension = path.join(ROOT, "dist", name), profile = undefined, launchOptions = () => ({}) } = {},
) {
  const pages = new Map();
  const world = {
    requests: [],
    routes: new Map(),
    opened: [],
    url: (host, pathname = "") => `http://${host}:${world.port}${pathname}`,

    async start() {
      const args = [
        "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
        `--ip-address-space-overrides=127.0.0.1:${world.port}=public`,
      ];
      const more = await launchOptions(world);
      const firefoxPreferences = { "network.dns.forceResolve": "127.0.0.1", ...more.firefoxPreferences };
      const options = { profile, ...more, args: [...(name === "chrome" ? args : []), ...(more.args ?? [])] };
      Object.assign(world, await launch(name, extension, { ...options, firefoxPreferences }));
    },

    async open(body, { host = "feed.test", lang = "en", waitUntil = "load", context = world.browser } = {}) {
      const pathname = `/page/${pages.size}`;
      pages.set(pathname, `<!doctype html><html lang="${lang}"><meta charset="utf-8"><title>Feed</title><body>${body}`);
      const page = await context.newPage();
      world.opened.push(page);
      await page.goto(world.url(host, pathname), { waitUntil });
      await page.bringToFront();
      return page;
    },

    async ownPage(file) {
      const page = await world.browser.newPage();
      world.opened.push(page);
      await page.goto(`chrome-extension://${world.id}/${file}`);
      return page;
    },
  };

  const listener = async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://any.test");
    world.requests.push({
      url: `${request.headers.host}${request.url}`,
      headers: request.headers,
      port: request.socket.localPort,
    });
    const [, kind, item] = pathname.split("/");
    if (world.routes.has(pathname)) return world.routes.get(pathname)(request, response);
    if (pages.has(pathname)) return response.setHeader("content-type", "text/html").end(pages.get(pathname));
    if (kind !== "photo") return response.writeHead(404).end();
    if (searchParams.has("cors")) response.setHeader("access-control-allow-origin", "*");
    response.writeHead(200, { "content-type": "image/jpeg", "cache-control": "max-age=600" });
    response.end(searchParams.has("v") ? await variant(item, Number(searchParams.get("v"))) : photo(item));
  };

  let servers;
  beforeAll(async () => {
    servers = [await serve(listener), await serve(listener)];
    [world.port, world.privatePort] = servers.map(({ port }) => port);
    await world.start();
  });
  afterEach(() => Promise.all(world.opened.splice(0).map((page) => page.close().catch(() => undefined))));
  afterAll(async () => {
    await world.browser.close();
    servers.forEach((server) => server.close());
  });
  return world;
}

export async function nameMatching(page, selector, pattern = DESCRIBED, timeout = undefined) {
  let name;
  // A caption stands alone for a while, which only a pattern that says so is after.
  const isWanted = () => !name.includes(STILL_READING) || pattern.source.includes(STILL_READING);
  await until(async () => pattern.test(({ name } = await heard(page, selector)).name) && isWanted(), timeout).catch(
    () => undefined,
  );
  expect(name).toMatch(pattern);
  return name;
}

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export async function expectAccessible(frame, page = frame) {
  await frame.evaluate(AXE);
  for (const value of ["dark", "light"]) {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    const violations = await frame.evaluate(async () =>
      (await axe.run()).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    );
    expect(violations).toEqual([]);
  }
}

/** The bytes of a WebM video that shows each of a page's images for a second. */
export const recordedFrom = (page) =>
  page.evaluate(async () => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 400, height: 300 });
    const context = canvas.getContext("2d");
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm" });
    const recorded = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data.arrayBuffer())));
    recorder.start();
    for (const image of document.images) {
      for (let frame = 0; frame < 10; frame++) {
        context.drawImage(image, 0, 0, 400, 300);
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
    }
    recorder.stop();
    return [...new Uint8Array(await recorded)];
  });

export const descriptionIn = (view, pattern) =>
  until(async () => (await textOf(view, ".description")).match(pattern)?.input).catch(async (cause) => {
    throw new Error(`Nothing matches ${pattern} in: ${await textOf(view, "main")}`, { cause });
  });

/** Presses Export on the settings page, and gives the file. */
export async function exported(options, folder) {
  const downloadPath = mkdtempSync(path.join(folder, "download-"));
  const session = await options.browser().target().createCDPSession();
  await session.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath });
  await press(options, "Export");
  return until(async () => JSON.parse(readFileSync(path.join(downloadPath, "altogether-corrections.json"), "utf8")));
}

export async function choose(frame, label, value) {
  await (await frame.waitForSelector(`::-p-aria([name="${label}"][role="combobox"])`)).select(value);
}
