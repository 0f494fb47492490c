import sharp from "sharp";
import { expect, test } from "vitest";
import {
  command,
  describeMore,
  descriptionIn,
  expectAccessible,
  panelOf,
  photo,
  recordedFrom,
  textOf,
  until,
  useBrowser,
} from "./support.ts";

const world = useBrowser();

const asked = async (page, pattern) => descriptionIn(await describeMore(page).then(() => panelOf(page)), pattern);
/** A window of an earlier test may still be closing. */
const seen = new Set();
async function windowOf(file) {
  const isNew = (target) => target.url().includes(`/${file}#`) && target.type() === "page" && !seen.has(target);
  const target = await world.browser.waitForTarget(isNew);
  seen.add(target);
  const page = await target.asPage();
  world.opened.push(page);
  return page;
}

/** Both photos are reddish. */
async function untilPainted(page) {
  const colour = async () => (await sharp(await page.screenshot()).stats()).channels.map(({ mean }) => mean);
  await until(async () => colour().then(([red, , blue]) => red > blue + 5));
}

test.each([
  ["a canvas", `<canvas width="450" height="300"></canvas>`],
  ["a canvas taller than the screen", `<canvas width="1500" height="1000" style="width:1500px"></canvas>`],
])("%s is described on request", async (_, canvas) => {
  const page = await world.open(`${canvas}<img hidden src="/photo/cat">`);
  await page.$eval("canvas", (own) => own.getContext("2d").drawImage(document.images[0], 0, 0, own.width, own.height));
  expect(await asked(page, /cat/)).toMatch(/^Appears to be/);
});

test("so is an embedded picture", async () => {
  expect(
    await asked(await world.open(`<object data="/photo/coffee" type="image/jpeg"></object>`), /cup|coffee/),
  ).toBeTruthy();
});

test("a video is described by the frame that it shows, even from another site", async () => {
  const clip = Buffer.from(
    await recordedFrom(await world.open(`<img hidden src="/photo/cat"><img hidden src="/photo/coffee">`)),
  );
  world.routes.set("/clip", (_, response) => response.setHeader("content-type", "video/webm").end(clip));
  const page = await world.open(
    `<video muted autoplay poster="/photo/cat" src="${world.url("cdn.test", "/clip")}"></video>`,
  );
  await page.waitForFunction(() => document.querySelector("video").ended);
  expect(await asked(page, /cup|coffee/)).not.toMatch(/\bcat\b/);
});

test("a page of a PDF is described", async () => {
  const pdf = await (await world.open(`<img src="/photo/cat" style="width:100%">`)).pdf({ width: 600, height: 420 });
  world.routes.set("/file.pdf", (_, response) => response.setHeader("content-type", "application/pdf").end(pdf));
  const page = await world.open("");
  await page.goto(world.url("feed.test", "/file.pdf"));
  // The viewer is grey until it has drawn the page.
  await untilPainted(page);
  await describeMore(page);
  expect(await descriptionIn(await windowOf("describe.html"), /Appears to be/)).toMatch(/screenshot|cat/);
});

test("the visible tab is described in a window of our own", async () => {
  const page = await world.open(`<body style="margin:0;height:100vh;background:url(/photo/coffee) center/cover">Hello`);
  await untilPainted(page);
  await command(page, "describe-tab");
  const own = await windowOf("describe.html");
  await descriptionIn(own, /cup|coffee/);
  expect(await textOf(own, "h2")).toBe("The visible tab");
});

test("a picture in a sandboxed tab gets the panel in a window", async () => {
  world.routes.set("/sandboxed", (_, response) =>
    response.writeHead(200, { "content-type": "image/jpeg", "content-security-policy": "sandbox" }).end(photo("cat")),
  );
  const page = await world.open("");
  await page.goto(world.url("files.test", "/sandboxed"));
  await describeMore(page);
  expect(await descriptionIn(await windowOf("panel.html"), /cat/)).toBeTruthy();
});

test("a file is described when chosen, dropped or pasted, and one that is no picture is refused", async () => {
  const page = await world.ownPage("describe.html");
  await (await page.waitForSelector("input[type=file]")).uploadFile("demo/photos/cat.jpg");
  await descriptionIn(page, /cat/);
  await expectAccessible(page);
  const give = (type, bytes) =>
    page.evaluate(
      (type, bytes) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(bytes)], "given"));
        const event =
          type === "drop"
            ? new DragEvent(type, { dataTransfer: data, bubbles: true })
            : new ClipboardEvent(type, { clipboardData: data, bubbles: true });
        document.body.dispatchEvent(event);
      },
      type,
      [...bytes],
    );
  await give("drop", photo("coffee"));
  await descriptionIn(page, /cup|coffee/);
  await give("paste", Buffer.from("Not a picture"));
  await until(async () => /not an image/.test(await textOf(page, "[role=status]")));
});

test("a page that is stuck does not hold up the screenshots of other tabs", async () => {
  const isStuck = new Promise((resolve) => world.routes.set("/never", resolve));
  const stuck = await world.open(
    `<script>onload = () => setTimeout(() => { const call = new XMLHttpRequest(); call.open("GET", "/never", false); call.send() }, 500)</script>`,
    { host: "stuck.test" },
  );
  const request = await isStuck;
  await command(stuck, "describe-tab");
  const page = await world.open(`<canvas width="450" height="300"></canvas><img hidden src="/photo/cat">`);
  await page.$eval("canvas", (own) => own.getContext("2d").drawImage(document.images[0], 0, 0, own.width, own.height));
  await windowOf("describe.html");
  expect(await asked(page, /cat/)).toBeTruthy();
  request.destroy();
});
