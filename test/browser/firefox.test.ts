import { expect, test } from "vitest";
import { STRUCTURES } from "../fixtures/structures.ts";
import { photo, recordedFrom, until, useBrowser } from "./support.ts";

const world = useBrowser("firefox");

/** Firefox finds an element by its computed name, but does not tell the name. */
const named = (page, name) => until(async () => (await page.$$(`::-p-aria([name=${JSON.stringify(name)}])`)).length);
const altOf = (page, selector) =>
  until(() => page.$eval(selector, (image) => image.alt.startsWith("Appears") && image.alt));

test("same-origin, blob and late photos get fitting names", async () => {
  const page = await world.open(`<img id="same" src="/photo/cat"><img id="blob"><script>
    fetch("/photo/coffee").then((r) => r.blob()).then((file) => (blob.src = URL.createObjectURL(file)));
    setTimeout(() => document.body.insertAdjacentHTML("beforeend", '<img id="late" src="/photo/astronaut">'), 500);
    </script>`);
  for (const [selector, pattern] of Object.entries({ "#same": /cat/, "#blob": /cup|coffee/, "#late": /person/ })) {
    const alt = await altOf(page, selector);
    expect(alt).toMatch(pattern);
    await named(page, alt);
  }
});

test("a cross-origin photo is named, and the page cannot read the name", async () => {
  world.routes.set("/bounce", (_, response) =>
    response.writeHead(302, { location: world.url("cdn.test", "/photo/cat?b") }).end(),
  );
  const page = await world.open(`<img src="${world.url("cdn.test", "/photo/cat")}"><img src="/bounce">`);
  await until(() =>
    page.$$eval("article, img", (images) => images.every((image) => image.hasAttribute("aria-labelledby"))),
  );
  await until(async () => !(await page.$$('::-p-aria([name="This image is being described."])')).length);
  const name = await altOf(await world.open(`<img src="/photo/cat">`), "img");
  await page.bringToFront();
  expect(await named(page, name)).toBe(2);
  expect(await page.evaluate(() => document.documentElement.outerHTML.includes("Appears") || find("Appears"))).toBe(
    false,
  );
});

test("a cross-origin photo is never fetched again", async () => {
  const location = `http://127.0.0.1:${world.privatePort}/photo/cat`;
  let requests = 0;
  world.routes.set("/once", (_, response) =>
    requests++ ? response.writeHead(302, { location }).end() : response.end(photo("cat")),
  );
  const name = await altOf(await world.open(`<img src="/photo/cat">`), "img");
  await named(await world.open(`<img src="${world.url("cdn.test", "/once")}">`), name);
  expect(requests).toBe(1);
});

test("setting crossOrigin on what has loaded without CORS gains a page nothing", async () => {
  const recorder = await world.open(`<img src="/photo/coffee">`);
  const clip = Buffer.from(await recordedFrom(recorder));
  world.routes.set("/clip", (_, response) => response.setHeader("content-type", "video/webm").end(clip));
  const address = world.url("cdn.test", "/clip");
  const page = await world.open(`<video hidden src="${address}" width="400" height="300"></video><script>
    const video = document.querySelector("video");
    video.onloadeddata = () => Object.assign(video, { crossOrigin: "anonymous", hidden: false });
    </script>`);
  const isSettled = (selector) => async () =>
    (await page.$(`${selector}[aria-labelledby]`)) &&
    !(await page.$$('::-p-aria([name="This image is being described."])')).length;
  await until(isSettled("video"));
  await page.evaluate((src) => document.body.append(Object.assign(new Image(400, 300), { src })), address);
  await until(isSettled("img"));
  expect(await page.evaluate(() => document.documentElement.outerHTML)).not.toContain("Appears");
});

test("a photo is described whatever type it is served with", async () => {
  world.routes.set("/bytes", (_, response) =>
    response
      .writeHead(200, { "content-type": "application/octet-stream", "cache-control": "max-age=60" })
      .end(photo("cat")),
  );
  const page = await world.open(`<img id="served" src="/bytes"><img id="untyped"><script>
    fetch("/photo/coffee").then((r) => r.arrayBuffer()).then((bytes) => (untyped.src = URL.createObjectURL(new Blob([bytes]))));
    </script>`);
  expect(await altOf(page, "#served")).toMatch(/cat/);
  expect(await altOf(page, "#untyped")).toMatch(/cup|coffee/);
});

test.each(Object.entries(STRUCTURES).filter(([, { heard }]) => heard))("%s", async (_, { html, heard }) => {
  const page = await world.open(`${html.replaceAll("PHOTO", "/photo/cat")}<hr><img id="last" src="/photo/cat?again">`);
  const name = heard.replace("OURS", await altOf(page, "#last"));
  await until(async () => {
    const matches = await page.$$(`::-p-aria([name=${JSON.stringify(name)}])`);
    return (await Promise.all(matches.map((match) => match.evaluate((element) => element.id)))).includes("it");
  }, 15_000);
});
