import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import sharp from "sharp";
import { afterAll, expect, test, vi } from "vitest";
import * as ui from "./support.ts";

const { nameMatching, openPopup, photo, press, textOf, until } = ui;
// Each variant is another look at the picture.
vi.setConfig({ testTimeout: 200_000 });
const folder = mkdtempSync(path.join(tmpdir(), "altogether-"));
afterAll(() => rmSync(folder, { recursive: true }));
const world = ui.useBrowser("chrome", { profile: path.join(folder, "profile") });

const CORRECTED = "Miso staring at breakfast.";
const anotherShot = await sharp(photo("cat"))
  .flop()
  .extract({ left: 50, top: 10, width: 340, height: 270 })
  .modulate({ brightness: 1.1 })
  .toBuffer();
world.routes.set("/another", (_, response) => response.end(anotherShot));

async function importInto(options, name, content) {
  writeFileSync(path.join(folder, name), content);
  await (await options.waitForSelector("input[type=file]")).uploadFile(path.join(folder, name));
}
const notice = (options, pattern) => until(async () => pattern.test(await textOf(options, "section > [role=status]")));
const status = (view, pattern) =>
  until(async () => pattern.test(await textOf(view, ".stack > p.quiet[role=status]:not(.state)")));
const learned = (options) =>
  until(async () => /^(?![^]*Waiting)[^]*Learned/.test(await textOf(options, ".correction")), 100_000);
const augment = (view, augment) =>
  view.evaluate(
    (payload) => chrome.runtime.sendMessage({ target: "backgroundInternal", name: "changeSettings", payload }),
    { augment },
  );
const retype = async (view, selector, text) => {
  await (await view.waitForSelector(selector)).evaluate((field) => field.select());
  await view.type(selector, text);
};

test("a correction, drafted by keyboard across two openings of the popup, applies at once at any size", async () => {
  const page = await world.open(`<img src="/photo/cat">`);
  const untaught = await nameMatching(page, "img");
  let popup = await openPopup(page);
  await ui.choose(popup, "Default detail", "2");
  await augment(popup, ["picture"]);
  await press(popup, "Open image 1");
  await press(popup, "Correct");
  await popup.waitForSelector("textarea:focus");
  await popup.$eval("textarea", (field) => field.select());
  await popup.keyboard.type(CORRECTED);
  await popup.keyboard.press("Tab");
  await popup.keyboard.press("ArrowDown");
  await popup.waitForSelector(".marked");
  await popup.keyboard.press("Tab");
  await popup.keyboard.press("ArrowUp");
  await popup.type("input:not([type])", "Miso");
  await ui.expectAccessible(popup);
  await popup.close();

  popup = await openPopup(page);
  expect(await (await popup.waitForSelector("textarea")).evaluate((field) => field.value)).toBe(CORRECTED);
  await press(popup, "Save");
  await status(popup, /^Saved\. I will call things like this “Miso”/);
  await ui.expectAccessible(popup);
  await nameMatching(page, "img", new RegExp(`^Your description: ${CORRECTED}`));
  await popup.close();
  expect(untaught).toContain("cat");
  expect(await page.content()).not.toContain("Miso");
  await nameMatching(
    await world.open(`<img src="/photo/cat?v=7">`, { host: "elsewhere.test" }),
    "img",
    new RegExp(CORRECTED),
  );
});

test("after a restart in mid-update, settings remain and the word reaches another photo only", async () => {
  await world.browser.close();
  await world.start();
  const options = await world.ownPage("options.html");
  await until(async () => (await textOf(options, ".correction")).includes("Learned."), 100_000);
  expect(await textOf(options, ".word h4")).toBe("“Miso”, from one picture");
  await until(() => options.$eval("select", (select) => select.value === "2"));
  await options.click("summary");
  await options.waitForSelector(".variants li");
  await ui.expectAccessible(options);

  const page = await world.open(`<img id="miso" src="/another"><img id="coffee" src="/photo/coffee">`);
  expect(await nameMatching(page, "#miso", /Miso/)).not.toContain(CORRECTED);
  expect(await nameMatching(page, "#coffee")).not.toContain("Miso");
  expect(await page.$eval("#miso", (image) => image.alt)).toMatch(/^Appears to be: .*cat/);
  expect(await page.content()).not.toContain("Miso");
});

test("a rating keeps the word in use, and correcting again or confirming unchanged erases nothing", async () => {
  const page = await world.open(`<img id="same" src="/photo/cat"><img id="like" src="/another">`);
  await nameMatching(page, "#like", /Miso/);
  const options = await world.ownPage("options.html");
  await (await options.waitForSelector("summary")).click();
  await ui.choose(options, "Rating of variant 1", "good");
  await notice(options, /Saved the rating/);
  await press(options, "Move variant 1 down");
  await notice(options, /Moved to place 2/);
  const [before] = (await ui.exported(options, folder)).corrections;
  await notice(options, /Exported/);
  await page.bringToFront();
  await nameMatching(page, "#like", /Miso/);

  await options.bringToFront();
  await options.setViewport({ width: 320, height: 640 });
  await press(options, "Edit");
  await options.waitForSelector("textarea:focus");
  const widths = await options.$$eval("textarea, .edges input", (all) => all.map(({ clientWidth }) => clientWidth));
  expect(Math.min(...widths)).toBeGreaterThan(60);
  expect(await options.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
  await retype(options, "textarea", "  ");
  await press(options, "Save");
  expect(await options.$eval("textarea", (field) => field.validationMessage)).toBe("Write some text first.");
  await retype(options, "textarea", CORRECTED);
  await press(options, "Confirm as right");
  await notice(options, /^Saved/);
  expect((await ui.exported(options, folder)).corrections).toEqual([before]);

  const popup = await openPopup(page);
  await press(popup, "Open image 1");
  await press(popup, "Correct");
  await retype(popup, "textarea", "Staring at lunch.");
  await press(popup, "Save");
  await status(popup, /“Miso”/);
  await ui.descriptionIn(popup, /Staring at lunch\. Marked: Miso\./);
  const read = () => options.evaluate(() => document.querySelector(".correction h3").textContent);
  await until(async () => (await read()) === "Staring at lunch.");
  await press(popup, "Undo");
  await status(popup, /Undone/);
  await press(popup, "Discard");
  await popup.close();
  await options.bringToFront();
  const [after] = (await ui.exported(options, folder)).corrections;
  expect(after).toEqual({ ...before, updatedAt: expect.any(Number) });
  expect(after).toMatchObject({ label: "Miso", variants: { 1: { rating: "good" } } });
  await augment(options, []);
  await learned(options);
});

test("“That is not Miso” is one action, and can be undone", async () => {
  const page = await world.open(`<img src="/another">`);
  await nameMatching(page, "img", /Miso/);
  const popup = await openPopup(page);
  await press(popup, "Open image 1");
  await press(popup, "That is not “Miso”");
  await status(popup, /I will not call this/);
  await nameMatching(page, "img", /^Appears to be: (?!.*Miso).*cat/);
  await press(popup, "Undo");
  await nameMatching(page, "img", /Miso/);
  await popup.close();
});

test("the settings rename a word, forget it, and teach it again", async () => {
  const page = await world.open(`<img src="/another">`);
  const options = await world.ownPage("options.html");
  options.on("dialog", (dialog) => dialog.accept());
  const heard = async (pattern) => {
    await page.bringToFront();
    await nameMatching(page, "img", pattern);
    await options.bringToFront();
  };
  await press(options, "Rename “Miso”");
  await retype(options, ".word input", "Lady $&\n");
  await heard(/Lady \$&/);
  expect(await textOf(options, ".correction h3")).toBe("Lady $& staring at breakfast.");
  await press(options, "Rename “Lady $&”");
  await retype(options, ".word input", "Miso\n");
  await press(options, "Forget “Miso”");
  await until(async () => (await textOf(options, ".correction")).includes("This applies to this picture only."));
  await heard(/^Appears to be: (?!.*(Miso|Lady)).*cat/);
  await press(options, "Change what is learned");
  await ui.choose(options, "On other pictures", "scopeName");
  await ui.expectAccessible(options);
  await retype(options, ".correction form input", "Miso\n");
  await heard(/Miso/);
});

test("a page sees one and the same write, whether or not the user's teaching changes the name", async () => {
  const likeMiso = await sharp(anotherShot).resize(333).toBuffer();
  world.routes.set("/like", (_, response) => response.end(likeMiso));
  const page = await world.open(`<script>
    writes = { like: [], unlike: [] };
    new MutationObserver((records) => records.forEach(({ target, attributeName }) => writes[target.id]?.push(attributeName)))
      .observe(document, { subtree: true, attributes: true });
    </script><img id="like" src="/like"><img id="unlike" src="/photo/coffee?v=5">`);
  await page.waitForSelector("#like[alt]");
  // The second caption is still being written when the page gets its text.
  expect((await ui.heard(page, "#like")).name).not.toContain("Miso");
  await nameMatching(page, "#like", /Miso/);
  await nameMatching(page, "#unlike");
  const { like, unlike } = await page.evaluate(() => writes);
  expect(like).toEqual(unlike);
});

test("deleting takes the word away at once, and an export brings it back as one correction", async () => {
  const page = await world.open(`<img src="/another">`);
  await nameMatching(page, "img", /Miso/);
  const options = await world.ownPage("options.html");
  const exported = JSON.stringify(await ui.exported(options, folder), null, 1);
  await press(options, "Delete");
  await notice(options, /Deleted/);
  await options.reload();
  await page.bringToFront();
  await nameMatching(page, "img", /^(?!.*Miso).*cat/);

  await options.bringToFront();
  await importInto(options, "cut.json", exported.slice(0, 2000));
  await notice(options, /cut off/);
  await importInto(options, "spoilt.json", exported.replace(/base64,.{200}/, "base64,"));
  await notice(options, /damaged/);
  await importInto(options, "ansi.json", Buffer.from(exported.replace("breakfast", "the café"), "latin1"));
  await notice(options, /Save it as UTF-8/);
  expect(await options.$$(".correction")).toHaveLength(0);
  await importInto(options, "windows.json", `\ufeff${exported.replaceAll("\n", "\r\n")}`);
  await notice(options, /Imported: 1\. Already here: 0/);
  await importInto(options, "again.json", exported);
  await notice(options, /Imported: 0\. Already here: 1/);
  await page.bringToFront();
  await nameMatching(page, "img", /Miso/);

  // The same picture, corrected later on another computer.
  await options.bringToFront();
  const file = JSON.parse(exported);
  const later = { ...file.corrections[0], id: "other", caption: "Miso elsewhere.", updatedAt: Date.now() };
  await importInto(options, "later.json", JSON.stringify({ ...file, corrections: [{ ...later, variants: [] }] }));
  await until(async () => (await textOf(options, ".correction h3")) === "Miso elsewhere.");
  await nameMatching(await world.open(`<img src="/photo/cat">`), "img", /Miso elsewhere/);
});

test("a double click deletes one correction, which can be brought back", async () => {
  const options = await world.ownPage("options.html");
  await importInto(options, "v1.json", readFileSync(new URL("../fixtures/export-v1.json", import.meta.url)));
  await notice(options, /Imported: 1\. Already here: 1/);
  await learned(options);
  const before = (await ui.exported(options, folder)).corrections;
  await (await options.waitForSelector('::-p-aria([name="Delete"][role="button"])')).click({ count: 2, delay: 80 });
  await notice(options, /Deleted/);
  expect((await ui.exported(options, folder)).corrections).toHaveLength(1);
  await press(options, "Bring back");
  await notice(options, /Brought back/);
  expect((await ui.exported(options, folder)).corrections).toEqual(before);
});

test("a full disk is reported, and changes nothing", async () => {
  const options = await world.ownPage("options.html");
  await options.waitForSelector(".correction");
  const before = await textOf(options, ".correction h3");
  // The extension's storage has no quota to lower, so the write itself is made to fail as it does on a full disk.
  await options.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("No space left", "QuotaExceededError");
    };
  });
  const v1 = JSON.parse(readFileSync(new URL("../fixtures/export-v1.json", import.meta.url), "utf8"));
  const corrections = v1.corrections.map((item) => ({ ...item, caption: "Newer.", updatedAt: Date.now() }));
  await importInto(options, "newer.json", JSON.stringify({ ...v1, corrections }));
  await notice(options, /disk/i);
  await options.reload();
  await until(async () => (await textOf(options, ".correction h3")) === before);
});

test("a private window is described, offers no corrections, and stores nothing", async () => {
  const session = await world.browser.target().createCDPSession();
  await session.send("Extensions.loadUnpacked", { path: path.resolve("dist/chrome"), enableInIncognito: true });
  const options = await until(async () => {
    const page = await world.ownPage("options.html");
    return (await page.waitForSelector(".correction", { timeout: 3000 })) && page;
  });
  const stored = () =>
    options.evaluate(async () =>
      JSON.stringify([await chrome.storage.local.get(), document.querySelectorAll(".correction").length]),
    );
  const before = await stored();

  world.routes.set("/private", (_, response) =>
    response.setHeader("content-type", "text/html").end(`<img src="/photo/astronaut">`),
  );
  const url = world.url("secret-site.test", "/private");
  const tabId = await options.evaluate(
    async (url) => (await chrome.windows.create({ url, incognito: true })).tabs[0].id,
    url,
  );
  const page = await (await ui.targetAt(world.browser, "/private")).asPage();
  await nameMatching(page, "img", /person/);
  const send = (target, name, payload) =>
    options.evaluate((message) => chrome.runtime.sendMessage(message), { target, name, payload });
  await send("backgroundInternal", "changeSite", { tabId, site: { detail: 1 } });
  const [{ key }] = (await send("backgroundInternal", "pictures", { tabId })).value.pictures;
  const correction = {
    key,
    feedback: { caption: "A secret." },
    original: { kind: "photo", passages: [], regions: [] },
  };
  expect(await send("hostInternal", "correct", correction)).toEqual({ failed: "failPrivate" });
  expect(await stored()).toBe(before);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && /Extension|IndexedDB/.test(entry.parentPath),
  );
  expect(files.filter((file) => readFileSync(path.join(file.parentPath, file.name)).includes("secret-site"))).toEqual(
    [],
  );

  // Nor does its picture outlive it in memory.
  expect((await send("hostInternal", "preview", { key })).failed).toBeUndefined();
  await options.evaluate((tabId) => chrome.tabs.remove(tabId), tabId);
  await until(async () => (await send("hostInternal", "preview", { key })).failed === "failGone");
});
