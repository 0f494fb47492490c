import { expect, test } from "vitest";
import {
  describeMore,
  expectAccessible,
  nameMatching,
  openPopup,
  panelOf,
  press,
  textOf,
  until,
  useBrowser,
} from "./support.ts";

const world = useBrowser();
const ALBUM = `<style>img { width: 220px }</style><article>
  <a id="first" href="#"><img src="/photo/cat"></a><a id="second" href="#"><img src="/photo/coffee" alt="My espresso"></a>
  <span style="position:relative"><img src="/photo/astronaut"><i id="cover" style="position:absolute;inset:-200px 0 0"></i></span></article>`;

const settled = (panel) => until(async () => (await panel.$(".primary")) && !(await panel.$(".busy")));

test("the shortcut opens the focused picture, says more until nothing is left, and Escape returns", async () => {
  const page = await world.open(`${ALBUM}<script>keys = 0; onkeydown = () => keys++</script>`);
  await page.focus("#second");
  await describeMore(page, "shortcut", 5);
  const panel = await panelOf(page);
  await settled(panel);
  expect(await textOf(panel, "h1")).toBe("Image 2 of 3");
  expect(await textOf(panel, ".description")).toMatch(/^Author's text: My espresso.*Appears to be: .*(cup|coffee)/);
  expect(await panel.$$(".description p")).toHaveLength(3);
  expect(await textOf(panel, ".regions li")).toMatch(/cup|coffee/);
  await expectAccessible(panel, page);

  await until(async () => {
    await describeMore(page);
    return (await textOf(panel, "[role=status]")) === "There is nothing to add.";
  });
  await press(panel, "Previous");
  await until(async () => /cat/.test(await textOf(panel, ".description")));
  await panel.focus("h1");
  await page.keyboard.press("Escape").catch(() => undefined);
  await until(async () => panel.detached);
  expect(await page.evaluate(() => [document.activeElement.id, keys])).toEqual(["second", 0]);
});

test("the menu finds a photo under a cover, and the panel answers questions and copies", async () => {
  const page = await world.open(ALBUM);
  const { x, y } = await (await page.$("span img")).boundingBox();
  await page.mouse.click(x + 50, y + 100, { button: "right" });
  await describeMore(page, "menu");
  const panel = await panelOf(page);
  await settled(panel);
  expect(await textOf(panel, "h1")).toBe("Image 3 of 3");
  for (const [question, answer] of [
    ["Is there an elephant?", /No\.|Unsure\./],
    ["Is there a person?", /Yes\./],
  ]) {
    await panel.type(".ask input", `${question}\n`);
    await until(async () => (await textOf(panel, ".description p:last-child")).startsWith(question));
    expect(await textOf(panel, ".description p:last-child")).toMatch(answer);
    await settled(panel);
  }
  await panel.click("::-p-text(Copy description)");
  await until(async () => (await textOf(panel, "[role=status]")) === "Copied.");
});

test("the panel works above a modal lightbox, on a compose preview", async () => {
  const page = await world.open(`<img src="/photo/cat">
    <dialog><img role="presentation" src="/photo/coffee" width="300"><textarea autofocus></textarea></dialog>
    <script>document.querySelector("dialog").showModal()</script>`);
  await describeMore(page);
  const panel = await panelOf(page);
  await until(async () => /cup|coffee/.test(await textOf(panel, ".description")));
  expect(await panel.evaluate(() => document.hasFocus())).toBe(true);
  await panel.click("::-p-text(Close)").catch(() => undefined);
  await until(() => page.evaluate(() => document.activeElement.localName === "textarea"));
});

test("the shortcut says when there is no image", async () => {
  const page = await world.open("<p>Only words</p>");
  await describeMore(page);
  await until(async () => JSON.stringify(await page.accessibility.snapshot()).includes("No image here."));
});

test("the popup lists the page's images and the model's state, accessibly", async () => {
  const page = await world.open(`${ALBUM}<img src="/missing" width="200" height="200">`);
  const name = await nameMatching(page, "#first");
  const popup = await openPopup(page);
  await until(async () => (await textOf(popup, ".state")) === "The model is ready.");
  await until(async () => (await textOf(popup, ".pictures")).includes(name));
  expect(await textOf(popup, ".pictures")).toMatch(/Author's text: My espresso.*missing, cut off or not an image/);
  await expectAccessible(popup);
  await press(popup, "Open image 1");
  await popup.waitForSelector(".box");
  await expectAccessible(popup);
  await popup.close();
});

test("the welcome page names the shortcuts, accessibly", async () => {
  const page = await world.ownPage("welcome.html");
  await until(async () => (await textOf(page, "kbd")) === "Alt+Shift+D\nAlt+Shift+U");
  await expectAccessible(page);
});
