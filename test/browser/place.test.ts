import { delay } from "es-toolkit";
import { expect, test } from "vitest";
import {
  command,
  describeMore,
  descriptionIn,
  expectAccessible,
  nameMatching,
  noticeMatching,
  panelOf,
  textOf,
  until,
  useBrowser,
} from "./support.ts";

const world = useBrowser();
const NAMES = ["cat", "astronaut", "coffee"];
const image = (name) => `<img id="${name}" src="/photo/${name}" width="200" height="140">`;
const POSTS = NAMES.map(
  (name) => `<article><p>About ${name}</p>${image(name)}<a id="after-${name}" href="#">Reply</a></article>`,
).join("");
const LINKS = NAMES.map((name) => `<p><a id="to-${name}" href="#">${image(name)}</a></p>`).join("");

async function headingOf(page) {
  await describeMore(page);
  const panel = await panelOf(page);
  const isGuess = /is a guess/.test(await descriptionIn(panel, /Appears/));
  return `${await textOf(panel, "h1")}${isGuess ? ", a guess" : ""}`;
}
async function escape(page) {
  const panel = await panelOf(page);
  await panel.waitForSelector("h1:focus");
  await page.keyboard.press("Escape").catch(() => undefined);
  await until(async () => panel.detached);
}
const focusOn = (frame, id) => until(() => frame.evaluate((id) => document.activeElement.id === id, id));

test("with no sign of the reader's place, the panel says that it guesses, and offers the others by their descriptions", async () => {
  const page = await world.open(POSTS);
  expect(await headingOf(page)).toBe("Image 1 of 3, a guess");
  const panel = await panelOf(page);
  await until(async () => /person.*\n.*(cup|coffee)/.test(await textOf(panel, ".choice")));
  await expectAccessible(panel, page);
  await panel.click("li:last-child .choice");
  await descriptionIn(panel, /cup|coffee/);
  expect(await textOf(panel, "h1")).toBe("Image 3 of 3");
  await escape(page);
  await focusOn(page, "coffee");
  await page.keyboard.press("Tab");
  await focusOn(page, "after-coffee");
  expect(await page.$("[tabindex]")).toBeNull();
});

test("the latest sign counts: a focus after a selection, and a selection after a focus", async () => {
  const page = await world.open(LINKS.replace("</a>", "</a>needle"));
  await page.evaluate(() => find("needle"));
  await delay(300);
  await page.focus("#to-coffee");
  expect(await headingOf(page)).toBe("Image 3 of 3");
  await escape(page);
  await delay(400);
  await page.evaluate(() => getSelection().selectAllChildren(document.querySelector("p")));
  expect(await headingOf(page)).toBe("Image 1 of 3, a guess");
});

test("a chat box in the corner does not hide the feed", async () => {
  const page = await world.open(
    `${LINKS}<div role="dialog" style="position:fixed;right:0;bottom:0">${image("flower")}</div>`,
  );
  await page.focus("#to-astronaut");
  expect(await headingOf(page)).toBe("Image 2 of 4");
});

test("in a carousel, it is the slide that shows", async () => {
  const page = await world.open(
    `<div tabindex="0" style="display:flex;width:200px;overflow:auto">${NAMES.map(image).join("")}</div>`,
  );
  await page.focus("div");
  await page.$eval("div", (carousel) => (carousel.scrollLeft = 400));
  expect(await headingOf(page)).toBe("Image 3 of 3");
});

test("next and previous move the focus from picture to picture, into frames, and say when there are no more", async () => {
  const page = await world.open(
    `${image("cat")}<a id="link" href="#">${image("astronaut")}</a><iframe srcdoc='${image("coffee")}' height="200"></iframe>`,
  );
  const [, frame] = page.frames();
  await frame.waitForSelector("[aria-labelledby]");
  for (const [view, id] of [
    [page, "cat"],
    [page, "link"],
    [frame, "coffee"],
  ]) {
    await command(page, "next-picture");
    await focusOn(view, id);
  }
  await command(page, "next-picture");
  await noticeMatching(page, /No more images/);

  expect(await headingOf(page)).toBe("Image 1 of 1");
  await escape(page);
  await until(() => frame.evaluate(() => document.hasFocus() && document.activeElement.id === "coffee"));
  await command(page, "previous-picture");
  await focusOn(page, "link");
});

test("the first release's keys still work", async () => {
  const page = await world.open(image("cat"));
  await nameMatching(page, "img");
  const chord = async (letter) => {
    for (const key of ["Alt", "Shift", letter]) await page.keyboard.down(key);
    for (const key of [letter, "Shift", "Alt"]) await page.keyboard.up(key);
  };
  await chord("D");
  expect(await descriptionIn(await panelOf(page), /cat/)).toBeTruthy();
  await escape(page);
  await chord("U");
  await world.browser.waitForTarget((target) => target.url().endsWith("/popup.html"));
});
