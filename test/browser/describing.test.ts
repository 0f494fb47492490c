import { delay, escape } from "es-toolkit";
import sharp from "sharp";
import { expect, test } from "vitest";
import { callBackground } from "../../tools/harness/calls.ts";
import {
  choose,
  describeMore,
  panelOf,
  textOf,
  heard,
  nameMatching,
  noticeMatching,
  openPopup,
  photo,
  until,
  useBrowser,
  WAITING,
} from "./support.ts";

const world = useBrowser();
const wordCount = (text) => text.split(" ").length;

test("same-origin, cross-origin, blob, late, framed and shadow photos get fitting names", async () => {
  const page = await world.open(`
    <style>img { width: 200px }</style>
    <img id="same" src="/photo/cat"><img id="cross" src="${world.url("cdn.test", "/photo/coffee")}"><img id="blob">
    <photo-card></photo-card>
    <iframe srcdoc="<img src='/photo/cat' width=200>"></iframe>
    <script>
      fetch("/photo/astronaut").then((r) => r.blob()).then((file) => (blob.src = URL.createObjectURL(file)));
      setTimeout(() => {
        document.body.insertAdjacentHTML("beforeend", '<img id="late" src="/photo/camera">');
        customElements.define("photo-card", class extends HTMLElement {
          connectedCallback() { this.attachShadow({ mode: "open" }).innerHTML = '<img src="/photo/coffee" width="200">'; }
        });
      }, 500);
    </script>`);
  await nameMatching(page, "#same", /^Appears to be: .*\bcat\b/);
  await nameMatching(page, "#cross", /^Appears to be: .*\b(cup|coffee)\b/);
  expect(await nameMatching(page, "#blob", /^Appears to be: .*\bperson\b/)).not.toMatch(/\b(wo)?man\b/);
  await nameMatching(page, "#late", /^Appears to be: .*\bperson\b/);
  await nameMatching(page, "photo-card >>> img", /\b(cup|coffee)\b/);
  await until(() => page.frames()[1].$eval("img", (image) => image.alt.includes("cat")));
});

test("the post is described too, and a waiting image says so", async () => {
  world.routes.set("/slow", (_, response) => setTimeout(() => response.end(photo("cat")), 1500));
  const page = await world.open(`<article tabindex="0">Hello <img src="/slow" width="300" height="200"></article>`, {
    waitUntil: "domcontentloaded",
  });
  await nameMatching(page, "img", new RegExp(WAITING));
  const name = await nameMatching(page, "img");
  expect((await heard(page, "article")).description).toBe(name);
});

test("the site's level changes the names at once, and other sites keep the default", async () => {
  const body = `<img src="/photo/coffee">`;
  const page = await world.open(body, { host: "levels.test" });
  const usual = await nameMatching(page, "img");
  const popup = await openPopup(page);
  await choose(popup, "Detail on this site", "1");
  await until(async () => (await heard(page, "img")).name !== usual);
  expect(wordCount((await heard(page, "img")).name)).toBeLessThan(wordCount(usual));
  await popup.close();
  expect(await nameMatching(await world.open(body, { host: "other.test" }), "img")).toBe(usual);
});

test("switching a site off restores the page, and on request describes nothing unasked", async () => {
  const markup = `<article tabindex="0"><a href="#" aria-label="Bild"><img src="/photo/cat" alt="Bild"></a></article>`;
  const page = await world.open(markup, { host: "off.test", lang: "de" });
  await nameMatching(page, "a");
  expect(await page.$eval("img", (image) => image.lang)).toBe("en");
  const popup = await openPopup(page);
  await choose(popup, "Describe images", "off");
  await until(() => page.evaluate((markup) => document.body.innerHTML === markup, markup));
  expect(await page.$("[data-altogether]")).toBeNull();
  await choose(popup, "Describe images", "request");
  await popup.waitForSelector("::-p-text(Not described yet.)");
  expect((await heard(page, "a")).name).toBe("Bild");
  await popup.close();
});

test("an author's text wins whenever it arrives, and a recycled row gets its new picture's name", async () => {
  const page = await world.open(`<img id="a" src="/photo/cat"><img id="b" src="/photo/cat">`);
  await nameMatching(page, "#b", /cat/);
  await page.evaluate(() => {
    a.alt = "AI: Chelsea, wide awake";
    b.src = "/photo/coffee";
  });
  await nameMatching(page, "#a", /^AI: Chelsea, wide awake$/);
  await nameMatching(page, "#b", /cup|coffee/);
});

test("a hidden tab waits", async () => {
  const page = await world.open("");
  await world.open("");
  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", '<img src="/photo/cat?v=1">'));
  await delay(3000);
  expect(await page.$eval("img", (image) => image.alt)).toBe("");
  await page.bringToFront();
  await nameMatching(page, "img");
});

test("what is on screen goes first, and what the reader focuses jumps the queue", async () => {
  const links = Array.from(
    { length: 12 },
    (_, i) => `<a id="p${i}" href="#"><img src="/photo/cat?v=${10 + i}" height="400" style="display:block"></a>`,
  );
  const page = await world.open(`<script>
    order = [];
    new MutationObserver((records) => records.forEach(({ target }) => order.push(target.parentNode.id)))
      .observe(document, { subtree: true, attributeFilter: ["alt"] });
    </script><div hidden>${links.join("")}</div>`);
  // Shown only once all have loaded, since a picture that is still loading cannot go first.
  await page.$eval("div", (feed) => (feed.hidden = false));
  await nameMatching(page, "#p0");
  await page.$eval("#p11", (link) => link.focus({ preventScroll: true }));
  await nameMatching(page, "#p11");
  const order = await page.evaluate(() => [...new Set(order)]);
  expect(["p0", "p1"]).toContain(order[0]);
  expect(order.indexOf("p11")).toBeLessThan(5);
});

test("a meme's text is read", async () => {
  const words = `<svg width="451" height="300"><g font-family="sans-serif" font-weight="bold" font-size="38" fill="white" stroke="black" text-anchor="middle">
    <text x="225" y="50">FEED ME NOW</text><text x="225" y="280">PLEASE</text></g></svg>`;
  const meme = await sharp(photo("cat"))
    .composite([{ input: Buffer.from(words) }])
    .png()
    .toBuffer();
  world.routes.set("/meme", (_, response) => response.end(meme));
  const page = await world.open(`<img src="/meme">`);
  await nameMatching(page, "img", /^Appears to be: .*cat.* Appears to say: ".*FEED ME NOW/i);
});

test("markup in a picture stays text, in its name and in the panel", async () => {
  const lines = [
    "To make a word stand out on your page,",
    "write it as <b>this</b> in the file,",
    "and then load the page once again.",
  ];
  const text = lines.map((line, index) => `<text x="20" y="${60 + 50 * index}">${escape(line)}</text>`).join("");
  const print = await sharp(
    Buffer.from(`<svg width="720" height="300" font-family="sans-serif" font-size="30">${text}</svg>`),
  )
    .flatten({ background: "white" })
    .png()
    .toBuffer();
  world.routes.set("/markup", (_, response) => response.end(print));
  const page = await world.open(`<img src="/markup">`);
  // The name comes from inside our closed root. Written there as HTML, it would lose these tags.
  await nameMatching(page, "img", /<b>this<\/b>/);
  await describeMore(page);
  const panel = await panelOf(page);
  await until(async () => (await textOf(panel, ".description")).includes("<b>this</b>"));
  expect(await panel.$(".description b")).toBeNull();
});

test("orientation, transparency and animation are taken as the browser shows them", async () => {
  const turned = await sharp(photo("cat"))
    .rotate(270)
    .withMetadata({ orientation: 6 })
    .jpeg({ quality: 95 })
    .toBuffer();
  const frames = await Promise.all(["cat", "coffee"].map((name) => sharp(photo(name)).resize(300, 200).toBuffer()));
  const animated = await sharp(frames, { join: { animated: true } })
    .gif()
    .toBuffer();
  const whiteWord = `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200"><text x="30" y="120" font-size="80" font-family="sans-serif" fill="white">WELCOME</text></svg>`;
  const files = { turned: ["jpeg", turned], animated: ["gif", animated], word: ["svg+xml", whiteWord] };
  for (const [name, [type, file]] of Object.entries(files)) {
    world.routes.set(`/${name}`, (_, response) =>
      response.writeHead(200, { "content-type": `image/${type}`, "cache-control": "max-age=60" }).end(file),
    );
  }
  const page = await world.open(`<img id="turned" src="/turned"><img id="animated" src="/animated">
    <p style="background:linear-gradient(#102040,#401060)"><img id="dark" src="/word"></p>`);
  await nameMatching(page, "#turned", /\bcat\b/);
  await nameMatching(page, "#animated", /animat.*\bcat\b/);
  await nameMatching(page, "#dark", /welcome/i);
});

test("a carousel's lazy slides are loaded and described without being scrolled to", async () => {
  const slides = ["cat", "astronaut", "flower", "coffee"].map(
    (name) => `<img id="${name}" loading="lazy" src="/photo/${name}?slide">`,
  );
  const page = await world.open(
    `<style>img { flex: none; width: 700px; height: 300px }</style><div style="display:flex;width:700px;overflow:auto">${slides.join("")}</div>`,
  );
  await nameMatching(page, "#coffee", /cup|coffee/);
});

test("a picture replaced at the same address gets its own description", async () => {
  const address = world.url("cdn.test", "/webcam");
  const same = (name) => sharp(photo(name)).resize(400, 300).toBuffer();
  const serve = (file) =>
    world.routes.set("/webcam", (_, response) => response.setHeader("cache-control", "no-store").end(file));
  serve(await same("cat"));
  const page = await world.open(`<img src="${address}">`);
  await nameMatching(page, "img", /cat/);
  serve(await same("coffee"));
  await page.reload();
  await nameMatching(page, "img", /cup|coffee/);
});

test("the cue comes when the last picture on screen is ready, wherever the focus is", async () => {
  const own = await world.ownPage("options.html");
  await callBackground(own, "changeSettings", { cue: "speech" });
  const page = await world.open(`<img src="/photo/cat?v=77">`);
  expect(await noticeMatching(page, /Description ready/)).toBeTruthy();
  await callBackground(own, "changeSettings", { cue: "none" });
});
