import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import sharp from "sharp";
import { afterAll, expect, test } from "vitest";
import * as ui from "./support.ts";

// The profile and the export were made in Chromium by the release with format 1, from two of the demo's photos.
const EXPORT = path.resolve("test/fixtures/export-v1.json");
const { corrections: stored } = JSON.parse(readFileSync(EXPORT, "utf8"));
const folder = mkdtempSync(path.join(tmpdir(), "altogether-"));
afterAll(() => rmSync(folder, { recursive: true }));
const [profile, extension] = ["profile", "extension"].map((name) => path.join(folder, name));
mkdirSync(profile);
execFileSync("tar", ["-xzf", path.resolve("test/fixtures/profile-v1.tar.gz")], { cwd: profile });
// A profile keeps its data under the extension's id, which follows from this public key.
cpSync("dist/chrome", extension, { recursive: true });
const manifest = JSON.parse(readFileSync("dist/chrome/manifest.json", "utf8"));
const key = readFileSync(path.join(profile, "extension-key.txt"), "utf8");
writeFileSync(path.join(extension, "manifest.json"), JSON.stringify({ ...manifest, key }));
const world = ui.useBrowser("chrome", { profile, extension });

test("a profile in format 1 opens whole, and is learned again by today's rules", async () => {
  const options = await world.ownPage("options.html");
  await ui.until(() => options.$eval("select", (select) => select.value === "2"));
  await ui.until(async () => (await ui.textOf(options, ".correction")).match(/Learned\./g).length === 2, 100_000);
  expect((await ui.exported(options, folder)).corrections).toEqual([
    { ...stored[0], word: { text: "Miso", isName: true } },
    // That release had taken Trieste for the name of the cup.
    { ...stored[1], word: null },
  ]);

  const mirrored = await sharp(ui.photo("cat")).flop().toBuffer();
  world.routes.set("/mirrored", (_, response) => response.end(mirrored));
  const page = await world.open(`<img id="same" src="/photo/coffee"><img id="like" src="/mirrored">`);
  await ui.nameMatching(page, "#same", /^Your description: An espresso at the café in Trieste\.$/);
  await ui.nameMatching(page, "#like", /Miso/);
});

test("an export in format 1 opens whole", async () => {
  const options = await world.ownPage("options.html");
  options.on("dialog", (dialog) => dialog.accept());
  await ui.press(options, "Delete all");
  await options.waitForSelector("::-p-text(None yet)");
  await (await options.waitForSelector("input[type=file]")).uploadFile(EXPORT);
  await options.waitForSelector("::-p-text(Imported: 2)");
  expect((await ui.exported(options, folder)).corrections).toMatchObject(stored);
});
