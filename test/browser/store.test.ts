import { unzipSync } from "fflate";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import lock from "../../models/lock.json";
import { localHub } from "./local-hub.ts";
import { expectAccessible, nameMatching, press, textOf, until, useBrowser } from "./support.ts";

const extension = mkdtempSync(path.join(tmpdir(), "altogether-"));
const unzipped = (name) => unzipSync(readFileSync(`dist/altogether-${name}.zip`));
let hub;

beforeAll(async () => {
  execFileSync(process.execPath, ["build.mjs", "package"]);
  hub = await localHub();
  for (const [name, bytes] of Object.entries(unzipped("chrome"))) {
    const redirected = () => Buffer.from(bytes).toString().replace('"https://huggingface.co"', `"${hub.address}"`);
    mkdirSync(path.dirname(path.join(extension, name)), { recursive: true });
    writeFileSync(path.join(extension, name), name.endsWith(".js") ? redirected() : bytes);
  }
}, 900_000);
afterAll(() => {
  hub?.close();
  rmSync(extension, { recursive: true });
});

test("the packages pass the linter and are small, and Mozilla's reviewers get what builds them", () => {
  for (const name of ["chrome", "firefox"]) expect(statSync(`dist/altogether-${name}.zip`).size).toBeLessThan(70e6);
  expect(Object.keys(unzipped("source"))).toEqual(
    expect.arrayContaining([".npmrc", "package-lock.json", "tools/build/package.ts", "models/caption.safetensors"]),
  );
});

describe("a store package", () => {
  const world = useBrowser("chrome", { extension });
  // Seldom, as looking would take a core from the work that it waits for.
  const says = (page, words) =>
    expect.poll(() => textOf(page, "[role=status]"), { interval: 250, timeout: 300_000 }).toMatch(words);

  test(
    "describes once it has the models, from a folder and a download that was cut short",
    { timeout: 600_000 },
    async () => {
      const page = await world.open(`<img src="/photo/cat">`);
      await nameMatching(page, "img", /not installed/);
      const first = await world.ownPage("welcome.html");
      await until(async () => /a download of 1391 MB/.test(await textOf(first, "section")));
      await expectAccessible(first);
      await (await first.waitForSelector("input")).uploadFile(hub.folderOf("captioner"));
      await says(first, /preparing model 1 of 2/);
      await says(first, /The folder lacks model.safetensors of google\/siglip/);

      hub.limit = 40e6;
      await press(first, "Download");
      await says(first, /Downloading: 10 percent/);
      const second = await world.ownPage("welcome.html");
      await until(async () => /a download of 338 MB/.test(await textOf(second, "section")));
      await press(second, "Download");
      await says(second, /already getting a model/);
      hub.limit = Infinity;
      await press(first, "Cancel");
      await says(first, /Cancelled/);
      await says(second, /is installed/);

      const { start } = lock.namer.files["model.safetensors#vision"];
      expect(hub.requests.map(({ from }) => from)).toEqual([0, start, start + 2 * 2 ** 24]);
      await page.bringToFront();
      await nameMatching(page, "img", /^Appears to be: .*cat/);
    },
  );

  test("fetches the rewriter only after saying its size, and being asked", async () => {
    const options = await world.ownPage("options.html");
    await (await options.waitForSelector("::-p-aria(Reworded captions)")).click();
    await says(options, /a download of 311 MB/);
    await expectAccessible(options);
    expect(hub.requests.filter(({ url }) => url.includes(lock.rewriter.name))).toEqual([]);
    await press(options, "Download");
    await says(options, /will be reworded/);
  });
});
