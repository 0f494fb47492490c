import { expect, test } from "vitest";
import {
  choose,
  describeMore,
  descriptionIn,
  noticeMatching,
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
  expect(await textOf(panel, ".regions li")).toMatch(/cup|coffee/);
  await expectAccessible(panel, page);

  // The long description arrives part by part.
  const shown = async () => [(await panel.$$(".description p")).length, await textOf(panel, "[role=status]")];
  const [early, status] = await shown();
  expect(status).toBe("Working on more…");
  await until(async () => (await shown())[1] === "That is all.", 120_000);
  expect((await shown())[0]).toBeGreaterThan(early);
  expect(await textOf(panel, ".description")).toMatch(/main colour/);
  await describeMore(page);
  await until(async () => (await shown())[1] === "There is nothing to add.");
  await press(panel, "Previous");
  await until(async () => /cat/.test(await textOf(panel, ".description")));
  await press(panel, "Next");
  await descriptionIn(panel, /espresso/);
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
  // The second is asked while the first is being answered.
  await panel.type(".ask input", "What colour is the elephant?\nIs there a person?\n");
  expect(await textOf(panel, "[role=status]")).toBe("Working…");
  expect(await descriptionIn(panel, /person\? /)).toMatch(
    /elephant\? Unsure\. What you asked about does not seem to be there\.Is there a person\? Appears to be: Yes\.$/,
  );
  await settled(panel);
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

test("the shortcut says when there is no image, even beside a hidden dialog", async () => {
  const page = await world.open(`<p>Only words</p><div role="dialog" aria-modal="true" hidden></div>`);
  await describeMore(page);
  expect(await noticeMatching(page, /No image here/)).toBeTruthy();
});

test("the popup tells the true state of a long page, of a site that is off, and of the browser's own page", async () => {
  const page = await world.open('<img src="/photo/cat" alt="Our tabby" width="100">'.repeat(70), { host: "long.test" });
  let popup = await openPopup(page);
  await until(async () => (await popup.$$(".pictures li")).length === 70);
  await choose(popup, "Describe images", "off");
  await until(async () => /off on this site/.test(await textOf(popup, "main")));
  await popup.close();

  await page.goto("chrome://version");
  popup = await openPopup(page);
  await until(async () => /cannot run on this page/.test(await textOf(popup, "main")));
  expect(await popup.$("select")).toBeNull();
  await popup.close();
});

test("of a page with very many images, the popup lists those near the screen", async () => {
  const images = Array.from(
    { length: 600 },
    (_, index) => `<p><img src="/photo/cat" alt="Our tabby, day ${index}" height="300"></p>`,
  );
  const page = await world.open(images.join(""));
  await page.evaluate(() => document.images[400].scrollIntoView());
  const popup = await openPopup(page);
  const listed = await until(async () => (await textOf(popup, "main")).match(/only those near.*day 400/s)?.input);
  expect(listed).not.toMatch(/day (\d|300|500)Open/);
  await popup.close();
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
  await until(
    async () =>
      (await textOf(page, "kbd")) === "Alt+Shift+Y\nAlt+Shift+Period\nAlt+Shift+Comma\nAlt+Shift+J\nNot assigned",
  );
  expect(await page.$(".problem")).toBeNull();
  await expectAccessible(page);
});

test("the popup says when the browser withholds a site, and both pages when a shortcut has lost its keys", async () => {
  const settings = await world.browser.newPage();
  await settings.goto("chrome://extensions");
  await settings.evaluate(async (extensionId) => {
    await chrome.developerPrivate.updateExtensionConfiguration({ extensionId, hostAccess: "ON_CLICK" });
    await chrome.developerPrivate.updateExtensionCommand({ extensionId, commandName: "next-picture", keybinding: "" });
  }, world.id);
  const welcome = await world.ownPage("welcome.html");
  await welcome.waitForSelector("::-p-text(Some shortcuts have no keys)");
  const popup = await openPopup(await world.open(`<img src="/photo/cat">`, { host: "withheld.test" }));
  await expect
    .poll(() => textOf(popup, "main"), { timeout: 10_000 })
    .toMatch(/keeping Altogether off this site.*Some shortcuts have no keys/);
  await press(popup, "Change shortcuts");
  await world.browser.waitForTarget((target) => target.url() === "chrome://extensions/shortcuts");
});
