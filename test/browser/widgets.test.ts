import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import sharp from "sharp";
import { afterAll, expect, test } from "vitest";
import {
  bundled,
  describeMore,
  descriptionIn,
  expectAccessible,
  nameMatching,
  noticeMatching,
  panelOf,
  photo,
  press,
  textOf,
  until,
  useBrowser,
} from "./support.ts";

const world = useBrowser();
const folder = mkdtempSync(path.join(tmpdir(), "altogether-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("PhotoSwipe copies our alt text, which is still not called the author's", async () => {
  const script =
    await bundled(`import Lightbox from "photoswipe/lightbox"; import PhotoSwipe from "photoswipe"; import "photoswipe/style.css";
    new Lightbox({ gallery: "main", children: "a", pswpModule: PhotoSwipe, showHideAnimationType: "none" }).init();`);
  const link = (name) =>
    `<a href="/photo/${name}?large" data-pswp-width="600" data-pswp-height="400"><img id="${name}" src="/photo/${name}" alt="" width="150"></a>`;
  const page = await world.open(`<main>${link("cat")}${link("coffee")}</main>${script}`);
  const name = await nameMatching(page, "#coffee");
  await page.click("#coffee");
  const slide = '.pswp [aria-hidden="false"] img[src$=large]';
  await page.waitForSelector(`${slide}[aria-labelledby]`);
  expect(await nameMatching(page, slide)).toBe(name);
  await describeMore(page);
  const panel = await panelOf(page);
  expect(await descriptionIn(panel, /cup|coffee/)).not.toContain("Author");
  await until(() => panel.evaluate(() => document.hasFocus()));
});

test("Swiper's lazy slides are named outside its live region, and the panel opens the one that shows", async () => {
  const script = await bundled(`import Swiper from "swiper"; import { A11y } from "swiper/modules"; import "swiper/css";
    new Swiper(".swiper", { modules: [A11y], speed: 0, a11y: { wrapperLiveRegion: true } });`);
  const slide = (name) =>
    `<div class="swiper-slide"><img id="${name}" loading="lazy" src="/photo/${name}?slide" width="400" height="280"></div>`;
  const page = await world.open(
    `<div class="swiper" style="width:400px"><div class="swiper-wrapper">${["cat", "astronaut", "coffee"].map(slide).join("")}</div></div>${script}`,
  );
  await nameMatching(page, "#coffee", /cup|coffee/);
  expect(await page.$$eval(".swiper-wrapper, img", (all) => all.map(({ ariaLive }) => ariaLive))).toEqual([
    "polite",
    "off",
    "off",
    "off",
  ]);
  await page.$eval(".swiper", ({ swiper }) => void swiper.slideTo(2));
  await describeMore(page);
  expect(await textOf(await panelOf(page), "h1")).toBe("Image 3 of 3");
});

test("nothing of ours gets into a rich-text editor, written there or pasted from the page", async () => {
  const script = await bundled(
    `import Quill from "quill"; window.quill = new Quill("#editor"); quill.insertEmbed(0, "image", location.origin + "/photo/coffee");`,
  );
  const page = await world.open(
    `<style>img { width: 200px }</style><p id="source">See <img id="cat" src="/photo/cat"> here</p><div id="editor"></div>
    <div id="plain" contenteditable><img src="/photo/coffee"></div>${script}`,
    { lang: "de" },
  );
  await nameMatching(page, "#cat");
  await page.evaluate(() => getSelection().selectAllChildren(source));
  await page.keyboard.press("c", { commands: ["Copy"] });
  for (const editor of [".ql-editor", "#plain"]) {
    await page.focus(editor);
    await page.keyboard.press("v", { commands: ["Paste"] });
    await page.waitForSelector(`${editor} img[src$=cat]`);
  }
  await nameMatching(page, "#cat");
  const saved = await page.evaluate(
    () => quill.getSemanticHTML() + JSON.stringify(quill.getContents()) + plain.innerHTML,
  );
  expect(saved).not.toMatch(/alt|aria-|lang|Appears/);
});

const COMPOSER = await bundled(
  `import React, { useState } from "react"; import { createRoot } from "react-dom/client";
  function Composer() {
    const [file, setFile] = useState(), [alt, setAlt] = useState("");
    return <form>
      <textarea aria-label="Your post" defaultValue="Good morning" />
      <input type="file" onChange={({ target }) => setFile(URL.createObjectURL(target.files[0]))} />
      {file && <><img src={file} role="presentation" width="48" />
        <textarea name="altTextInput" aria-label="Describe this" maxLength={120} value={alt} onChange={({ target }) => setAlt(target.value)} /></>}
      <p id="state">{alt}</p>
    </form>;
  }
  createRoot(document.querySelector("main")).render(<Composer />);`,
  "jsx",
);

async function attach(image) {
  const file = path.join(folder, "attached.jpg");
  await image.toFile(file);
  const page = await world.open(`<main></main>${COMPOSER}`);
  const input = await page.waitForSelector("input");
  // By now the extension has started in this page.
  await describeMore(page).then(() => noticeMatching(page, /No image here/));
  await input.uploadFile(file);
  return [page, await noticeMatching(page, /Attached picture[^"]*/)];
}

test("an attached photo is described at once, and goes into a React form's alt field only as the user has edited it", async () => {
  const [page, notice] = await attach(sharp(photo("cat")));
  expect(notice).toMatch(
    /^Attached picture\. Appears to be: [^.]*cat[^.]*\. To use this as alt text, press Alt\+Shift\+Y/,
  );
  await page.focus("[name=altTextInput]");
  await describeMore(page);
  const panel = await panelOf(page);
  await press(panel, "Use as alt text");
  await panel.waitForSelector("textarea:focus");
  await expectAccessible(panel, page);
  await page.keyboard.press("End");
  await page.keyboard.type(" Her name is Miso.");
  expect(await textOf(page, "#state")).toBe("");
  await press(panel, "Put it in “Describe this”").catch(() => undefined);
  await until(async () => /^A.*cat.* Her name is Miso\.$/.test(await textOf(page, "#state")));
  expect(await page.$eval("textarea", ({ value }) => value)).toBe("Good morning");
  expect(await page.evaluate(() => document.activeElement.name)).toBe("altTextInput");
});

test.each([
  ["blurred", sharp(photo("coffee")).blur(3.5), /looks blurred/],
  ["dark", sharp(photo("coffee")).linear(0.2), /looks dark/],
  ["cut off", sharp(photo("astronaut")).extract({ left: 0, top: 125, width: 512, height: 387 }), /cut off/],
])("an attached photo that is %s is said to be", async (_, image, warning) => {
  expect((await attach(image))[1]).toMatch(warning);
});
