import { delay } from "es-toolkit";
import sharp from "sharp";
import { expect, test } from "vitest";
import { callBackground } from "../../tools/harness/calls.ts";
import {
  choose,
  describeMore,
  descriptionIn,
  heard,
  nameMatching,
  openPopup,
  panelOf,
  photo,
  targetAt,
  textOf,
  until,
  useBrowser,
} from "./support.ts";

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
  await nameMatching(page, "img", /cat/);
  expect(
    world.requests.filter(({ port, headers }) => port === world.privatePort && !headers.origin?.includes("feed.test")),
  ).toEqual([]);
});

test("where the pixels are withheld, the screen is described once the picture is in view, and that name stays", async () => {
  const square = await sharp(photo("coffee")).resize(300, 300).toBuffer();
  const page = await world.open(
    `<p style="height:1200px"></p>${twoFaced("/swap", (response) => response.end(square))}`,
    { host: "withheld.test" },
  );
  await nameMatching(page, "img", /could not be described/);
  await page.$eval("img", (image) => image.scrollIntoView());
  const name = await nameMatching(page, "img", /^Appears to be: .*cat/);
  expect(await page.$eval("img", (image) => image.alt)).toBe("");

  await page.evaluate(() => scrollTo(0, 0));
  const popup = await openPopup(page);
  await choose(popup, "Detail on this site", "1");
  await popup.close();
  await until(async () => (await heard(page, "img")).name !== name);
  expect((await heard(page, "img")).name).toMatch(/^Appears to be: .*cat/);
});

test("a picture that something covers is shot only on request", async () => {
  const image = twoFaced("/covered", (response) => response.writeHead(403).end());
  const page = await world.open(`${image}<p style="position:absolute;top:20px;background:white">Over it</p>`);
  await nameMatching(page, "img", /could not be described/);
  await describeMore(page);
  await descriptionIn(await panelOf(page), /cat/);
  await page.keyboard.press("Escape").catch(() => undefined);
  await nameMatching(page, "img", /^Appears to be: .*cat/);
});

test("a host that sends us another picture of the same size is found out, also for its pictures further down", async () => {
  const sized = (name) => sharp(photo(name)).resize(400, 300).toBuffer();
  const [shown, guard] = [await sized("cat"), await sized("coffee")];
  world.routes.set("/guarded", ({ headers }, response) => response.end(headers.referer ? shown : guard));
  const images = ["first", "far"].map((id) => `<img id="${id}" src="${world.url("guard.test", `/guarded?${id}`)}">`);
  const page = await world.open(images.join('<p style="height:1200px"></p>'));
  await nameMatching(page, "#first", /^Appears to be: .*cat/);
  await nameMatching(page, "#far", /could not be described/);
});

test("the host's own fetch names no page", async () => {
  world.requests.length = 0;
  await nameMatching(await world.open(`<img src="${world.url("plain.test", "/photo/cat")}">`), "img");
  const [, ...again] = world.requests.filter(({ url }) => url.startsWith("plain.test"));
  expect(again.map(({ headers }) => [headers.referer, headers.origin, headers.cookie])).toEqual([
    [undefined, undefined, undefined],
  ]);
});

test("no picture is known by its bytes on another site, or at another address where the page may not read it", async () => {
  const own = await world.ownPage("options.html");
  const keysOn = async (host, ...addresses) => {
    const page = await world.open(addresses.map((address) => `<img src="${address}" width="200">`).join(""), { host });
    const tabId = await own.evaluate(async () => (await chrome.tabs.query({ active: true }))[0].id);
    await nameMatching(page, "img:last-child");
    return until(async () => {
      const keys = (await callBackground(own, "pictures", { tabId })).pictures.map(({ key }) => key);
      return keys.every(Boolean) && keys;
    });
  };
  const secret = ["me", "user-7"].map((name) => world.url("cdn.test", `/photo/cat?${name}`));
  const keys = [...(await keysOn("one.test", "/photo/cat", ...secret)), ...(await keysOn("two.test", "/photo/cat"))];
  expect(new Set(keys).size).toBe(4);
});

test("browsing and asking store nothing, and ask nothing of any other host", async () => {
  const own = await world.ownPage("options.html");
  const stored = () =>
    own.evaluate(async () =>
      JSON.stringify([
        await chrome.storage.local.get(),
        await caches.keys(),
        (await navigator.storage.estimate()).usageDetails,
      ]),
    );
  await own.waitForSelector("::-p-text(None yet.)");
  const before = await stored();
  const asked = [];
  const host = await (await targetAt(world.browser, "/offscreen.html")).asPage();
  for (const context of [host, await targetAt(world.browser, "/background.js")]) {
    const session = await context.createCDPSession();
    session.on("Network.requestWillBeSent", ({ request }) => asked.push(request.url));
    await session.send("Network.enable");
  }
  const address = world.url("cdn.test", "/photo/astronaut");
  const page = await world.open(`<img src="${address}">`);
  await nameMatching(page, "img");
  await describeMore(page);
  await descriptionIn(await panelOf(page), /person/);
  expect(await stored()).toBe(before);
  expect(new Set(asked.filter((url) => url.startsWith("http")))).toEqual(new Set([address]));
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
