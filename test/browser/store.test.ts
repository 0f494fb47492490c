import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import lock from "../../models/lock.json";
import { launch } from "../../tools/harness/launch.ts";
import { serve } from "../../tools/harness/serve.ts";
import { localHub } from "./local-hub.ts";
import { expectAccessible, nameMatching, photo, targetAt, textOf, until } from "./support.ts";

const folder = mkdtempSync(path.join(tmpdir(), "altogether-"));
afterAll(() => rmSync(folder, { recursive: true }));

test(
  "the store packages pass the linter, and one describes a photo once its first-run page has the models, from a folder and the hub",
  { timeout: 400_000 },
  async () => {
    execFileSync("node", ["build.mjs", "package"]);
    for (const name of ["chrome", "firefox"]) expect(statSync(`dist/altogether-${name}.zip`).size).toBeLessThan(70e6);
    execFileSync("unzip", ["-q", "dist/altogether-chrome.zip", "-d", path.join(folder, "extension")]);
    const hub = await localHub();
    for (const script of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".js"))) {
      const file = path.join(folder, script);
      writeFileSync(file, readFileSync(file, "utf8").replace('"https://huggingface.co"', JSON.stringify(hub.address)));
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
      await (await welcome.waitForSelector("input")).uploadFile(hub.folderOf("captioner"));
      await until(async () => /The folder holds no/.test(await textOf(welcome, "[role=status]")), 200_000);
      await welcome.click("button.primary");
      await until(async () => /is installed/.test(await textOf(welcome, "[role=status]")), 200_000);
      // What came from the folder was not fetched again.
      expect(hub.requests.length).toBeGreaterThan(0);
      expect(hub.requests.filter((url) => url.includes(lock.captioner.name))).toEqual([]);
      await page.bringToFront();
      await nameMatching(page, "img", /^Appears to be: .*cat/);
    } finally {
      await browser.close();
      site.close();
      hub.close();
    }
  },
);
