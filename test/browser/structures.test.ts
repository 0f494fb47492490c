import { expect, test } from "vitest";
import { STRUCTURES, WARNINGS } from "../fixtures/structures.ts";
import { heard, nameMatching, useBrowser } from "./support.ts";

const world = useBrowser();

/** A plain photo comes last. Once it is named, the structure has been judged. */
async function show(html) {
  const page = await world.open(`${html.replaceAll("PHOTO", "/photo/cat")}<hr><img id="last" src="/photo/cat?again">`);
  return { page, ours: await nameMatching(page, "#last") };
}

test.each(Object.entries(STRUCTURES))("%s", async (_, structure) => {
  const { page, ours } = await show(structure.html);
  await expect
    .poll(async () => (await heard(page, "#it")).name.trim(), { timeout: 10_000 })
    .toBe(structure.heard.replace("OURS", ours));
});

test.each(Object.entries(WARNINGS))(
  "nothing behind %s is described until it is revealed",
  async (_, { html, reveal }) => {
    const { page } = await show(html);
    expect(await page.$eval("img", (image) => image.getAttributeNames())).toEqual(["src", "width", "height"]);
    await page.evaluate(reveal);
    await nameMatching(page, "img");
  },
);

test("a video's poster is called a still", async () => {
  const { page } = await show(
    `<video src="/clip" poster="PHOTO" preload="none" controls width="300" height="200"></video>`,
  );
  await nameMatching(page, "video", /^Appears to be: A still from a video\. .*cat/);
});

test("a link around a whole post has its picture's description", async () => {
  const { page, ours } = await show(
    `<a href="#" style="display:block"><article tabindex="-1"><p>Match day</p><img src="PHOTO"></article></a>`,
  );
  await expect.poll(async () => (await heard(page, "a")).description, { timeout: 10_000 }).toBe(ours);
});
