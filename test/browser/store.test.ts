import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import lock from "../../models/lock.json";
import { hubSource } from "../../src/models/base/hub.ts";
import { folderStore } from "../../src/node/folder-store.ts";
import { launch } from "../../tools/harness/launch.ts";
import { serve } from "../../tools/harness/serve.ts";
import { expectAccessible, nameMatching, photo, targetAt, textOf, until } from "./support.ts";

const folder = mkdtempSync(path.join(tmpdir(), "altogether-"));
afterAll(() => rmSync(folder, { recursive: true }));

test(
  "the store packages pass the linter, and one describes a photo once its first-run page has the model",
  { timeout: 400_000 },
  async () => {
    execFileSync("node", ["build.mjs", "package"]);
    for (const name of ["chrome", "firefox"]) expect(statSync(`dist/altogether-${name}.zip`).size).toBeLessThan(50e6);
    execFileSync("unzip", ["-q", "dist/altogether-chrome.zip", "-d", path.join(folder, "extension")]);
    const hub = path.join(folder, "hub");
    const store = folderStore(hub);
    const download = hubSource(store, () => undefined);
    for (const [role, { files }] of Object.entries(lock)) {
      for (const file of Object.keys(files)) await store.put(`${role}/${file}`, await download(role, file));
    }

    const site = await serve(({ url }, response) =>
      response.end(url === "/" ? `<!doctype html><img src="/cat">` : photo("cat")),
    );
    const { browser } = await launch("chrome", path.join(folder, "extension"));
    try {
      const welcome = await (await targetAt(browser, "/welcome.html")).page();
      await until(async () => /a download of \d+ MB/.test(await textOf(welcome, "section")));
      await expectAccessible(welcome);
      const page = await browser.newPage();
      await page.goto(`http://localhost:${site.port}/`);
      await nameMatching(page, "img", /not installed/);

      await welcome.bringToFront();
      await (await welcome.waitForSelector("input")).uploadFile(hub);
      await until(async () => /is installed/.test(await textOf(welcome, "[role=status]")), 200_000);
      await page.bringToFront();
      await nameMatching(page, "img", /^Appears to be: .*cat/);
    } finally {
      await browser.close();
      site.close();
    }
  },
);
