import { delay } from "es-toolkit";
import sharp from "sharp";
import { expect, test } from "vitest";
import { describeMore, nameMatching, panelOf, photo, press, textOf, until, useBrowser } from "./support.ts";

const world = useBrowser();

/** Everything that a page's script can try. */
const pageFinds = (page, word) =>
  page.evaluate((word) => {
    for (const element of document.querySelectorAll("[data-altogether]")) {
      element.hidden = false;
      element.style.display = "block";
    }
    const labels = [...document.querySelectorAll("img")].flatMap((image) => image.ariaLabelledByElements ?? []);
    const texts = [
      document.documentElement.outerHTML,
      document.documentElement.innerText,
      ...labels.map((label) => label.shadowRoot?.innerHTML),
    ];
    return texts.join().includes(word) || window.find(word);
  }, word);

test("alt is filled only where the page could read the pixels", async () => {
  const page = await world.open(
    `<img id="own" src="/photo/cat"><img id="shared" src="${world.url("open.test", "/photo/cat?cors")}">`,
  );
  for (const id of ["#own", "#shared"])
    expect(await nameMatching(page, id)).toBe(await page.$eval(id, (image) => image.alt));
});

test("a page cannot read the description of a picture that it cannot read, nor the panel", async () => {
  const page = await world.open(`<article tabindex="0"><img src="${world.url("cdn.test", "/photo/cat")}"></article>`);
  await nameMatching(page, "img");
  await describeMore(page);
  const panel = await panelOf(page);
  await until(async () => (await textOf(panel, ".description")).includes("Appears to be"));
  expect(await pageFinds(page, "Appears")).toBe(false);
  expect(await page.evaluate(() => frames.length)).toBe(0);
});

test("cookies go only to the page's own site", async () => {
  const setter = await world.open("", { host: "cdn.test" });
  await setter.evaluate(() => (document.cookie = "elsewhere=1"));
  world.routes.set("/members", ({ headers }, response) =>
    headers.cookie === "login=1" ? response.end(photo("coffee")) : response.writeHead(403).end(),
  );
  await world.open(`<script>document.cookie = "login=1; domain=work.test; path=/"</script>`, { host: "app.work.test" });
  world.requests.length = 0;
  const page = await world.open(
    `<img id="members" src="${world.url("files.work.test", "/members")}"><img id="foreign" src="${world.url("cdn.test", "/photo/cat?foreign")}">`,
    { host: "app.work.test" },
  );
  await nameMatching(page, "#members", /cup|coffee/);
  await nameMatching(page, "#foreign", /cat/);
  expect(world.requests.filter(({ url, headers }) => url.startsWith("cdn.test") && headers.cookie)).toEqual([]);
  expect(new Set(world.requests.map(({ url }) => url.replace(/.*?\//, "/").replace(/\d+$/, "")))).toEqual(
    new Set([
      "/page/",
      "/members",
      "/photo/cat?foreign",
      ...world.requests.flatMap(({ url }) => url.match(/\/favicon.ico/) ?? []),
    ]),
  );
});

/** Serves a photo to the page, and something else to any later request. */
function twoFaced(pathname, later) {
  world.routes.set(pathname, ({ headers }, response) =>
    headers.accept.startsWith("image/") ? response.end(photo("cat")) : later(response),
  );
  return `<img src="${world.url("cdn.test", pathname)}">`;
}

test("a page cannot steer a second fetch into a more private network", async () => {
  const location = `http://inside.test:${world.privatePort}/photo/cat`;
  const page = await world.open(twoFaced("/redirect", (response) => response.writeHead(302, { location }).end()));
  await nameMatching(page, "img", /could not be described/);
  expect(
    world.requests.filter(({ port, headers }) => port === world.privatePort && !headers.origin?.includes("feed.test")),
  ).toEqual([]);
});

test("an answer of another shape is rejected, and a screenshot stands in on request", async () => {
  const square = await sharp(photo("coffee")).resize(300, 300).toBuffer();
  const page = await world.open(twoFaced("/swap", (response) => response.end(square)));
  await nameMatching(page, "img", /could not be described/);
  await describeMore(page);
  const panel = await panelOf(page);
  await press(panel, "Describe it from a screenshot");
  await panel.waitForSelector(".description p");
  await page.keyboard.press("Escape");
  await nameMatching(page, "img", /^Appears to be: .*cat/);
  expect(await page.$eval("img", (image) => image.alt)).toBe("");
});

test("a page that embeds our panel gets an empty frame, and cannot message us", async () => {
  const page = await world.open(
    `<img src="/photo/cat"><iframe src="chrome-extension://${world.id}/panel.html#1"></iframe>`,
  );
  await nameMatching(page, "img");
  await delay(500);
  expect(await page.frames()[1].$("main")).toBeNull();
  expect(await page.evaluate(() => typeof chrome.runtime)).toBe("undefined");
});
