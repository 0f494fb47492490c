import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { describeMore, expectAccessible, heard, nameMatching, panelOf, press, until, useBrowser } from "./support.ts";

const serveFixture = (world, name) =>
  world.routes.set(`/${name}`, (_, response) =>
    response.setHeader("content-type", "image/png").end(readFileSync(`test/fixtures/text/${name}`)),
  );
const altOf = (page) => until(() => page.$eval("img", (image) => image.alt));

describe("Chromium", () => {
  const world = useBrowser();

  test("text in the page's language is in the name, and by lines in the panel, which has the caption first", async () => {
    serveFixture(world, "uk.png");
    const page = await world.open(`<a href="#"><img src="/uk.png" width="400"></a>`, { lang: "uk" });
    await page.focus("a");
    await describeMore(page);
    const panel = await panelOf(page);
    const first = await panel.waitForFunction(
      () => document.querySelector(".description p") && document.querySelector("main").textContent,
      { polling: "mutation", timeout: 60_000 },
    );
    expect(await first.jsonValue()).toMatch(/Appears to be: (?!.*Appears to say).*Still reading its text\./);
    await panel.waitForSelector(".quoted");
    expect(await panel.$$eval(".quoted", (lines) => lines.map(({ lang, textContent }) => [lang, textContent]))).toEqual(
      [
        ["uk", "Бібліотека зачинена у вівторок."],
        ["uk", "Повертайте книжки до п'ятниці."],
        ["uk", "Дякуємо за розуміння!"],
      ],
    );
    await expectAccessible(panel, page);
    await press(panel, "Close").catch(() => undefined);
    await nameMatching(page, "img", /Appears to say: "Бібліотека зачинена у вівторок\. Повертайте/);
  });

  test("no caption waits for text, and a language added in the settings is read without the page learning of it", async () => {
    serveFixture(world, "ja-horizontal.png");
    const page = await world.open(`<img src="/ja-horizontal.png" width="400">`);
    const caption = await nameMatching(page, "img", /^Appears to be: .* Still reading its text\.$/);
    await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", '<img id="next" src="/photo/cat">'));
    await nameMatching(page, "#next", /cat/);
    expect((await heard(page, "img")).name).toBe(caption);
    const unread = await nameMatching(page, "img", /text that I cannot read\.$/);
    const options = await world.ownPage("options.html");
    await (await options.waitForSelector('::-p-aria([name="Japanese"][role="checkbox"])')).click();
    await page.bringToFront();
    await nameMatching(page, "img", /Appears to say: "明日は雨です 傘を持って 駅に来てください"$/);
    expect(await altOf(page)).toBe(unread);
  });
});

describe("Firefox", () => {
  const world = useBrowser("firefox");

  test("text in the page's language is read", async () => {
    serveFixture(world, "uk.png");
    expect(await altOf(await world.open(`<img src="/uk.png" width="400">`, { lang: "uk" }))).toContain(
      "Бібліотека зачинена у вівторок.",
    );
  });
});
