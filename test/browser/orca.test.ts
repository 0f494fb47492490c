import { delay } from "es-toolkit";
import { afterAll, describe, expect, test } from "vitest";
import { hasOrca, startDesktop } from "./orca.ts";
import { callBackground } from "../../tools/harness/calls.ts";
import { until, useBrowser } from "./support.ts";

const PHOTOS = { cat: /cat/, astronaut: /person/, coffee: /cup|coffee/, flower: /flower|dahlia/ };
const FEED = `<h1>Feed</h1>${Object.keys(PHOTOS)
  .map(
    (name, index) =>
      `<article><h2>Post ${index + 1}</h2><p>Words</p><img id="${name}" src="/photo/${name}" width="130" height="60"></article>`,
  )
  .join("")}`;
const count = (text, pattern) => text.match(new RegExp(pattern, "g"))?.length ?? 0;

// Orca drops speech when events reach it in an unlucky order, so a test gets a second try.
describe.skipIf(!hasOrca).each(["chrome", "firefox"])(
  "with Orca and real keys, in %s",
  { retry: 1, timeout: 200_000 },
  (name) => {
    let orca;
    afterAll(() => orca.stop());
    const world = useBrowser(name, {
      async launchOptions() {
        orca = await startDesktop();
        const args = name === "chrome" ? ["--force-renderer-accessibility"] : [];
        // Puppeteer otherwise has Firefox only pretend to move the focus between its windows.
        return { headless: false, env: orca.env, args, firefoxPreferences: { "focusmanager.testmode": false } };
      },
    });

    /** Opens a page with its pictures named, and the reading cursor at its top. */
    async function read(body, ...selectors) {
      const page = await world.open(`<style>h1 { margin: 0; height: 200px } h2, p { margin: 0 }</style>${body}`);
      for (const selector of selectors) await page.waitForSelector(`${selector}[alt]`, { timeout: 100_000 });
      // The heading fills the top of the page, so that a click there gives the page the keys and points at no picture.
      orca.xdotool("mousemove", "900", "250", "click", "1");
      await delay(1000);
      await orca.key("ctrl+Home", /Feed/);
      return page;
    }
    const readFeed = () => read(FEED, ...Object.keys(PHOTOS).map((name) => `#${name}`));
    const toThirdPicture = async () => {
      for (const pattern of Object.values(PHOTOS).slice(0, 3)) {
        await orca.key("g", pattern);
        await delay(500);
        expect(count(orca.spoken(), "Appears to be")).toBe(1);
      }
    };
    const escapeAndReadOn = async () => {
      await orca.key("Escape", PHOTOS.coffee);
      await delay(500);
      await orca.key("Down", /Post 4/);
    };

    test("G speaks each description once; the panel admits its guess, offers the third picture, and closes onto it", async () => {
      await readFeed();
      await toThirdPicture();
      await orca.key("alt+shift+y", /This is a guess.*Appears to be: .*cat/);
      for (let tab = 0; tab < 8 && !/(cup|coffee).*button/.test(orca.spoken()); tab++) await orca.key("Tab", /button/);
      await orca.key("Return", /Image 3 of 4.*(cup|coffee)/);
      await escapeAndReadOn();
    });

    test("the key for the next picture makes the panel exact, and a question's progress and answer are heard", async () => {
      await readFeed();
      for (const pattern of Object.values(PHOTOS).slice(0, 3)) await orca.key("alt+shift+period", pattern);
      expect(await orca.key("alt+shift+y", /Appears to be: .*(cup|coffee)/)).not.toMatch(/guess/);
      for (let tab = 0; tab < 8 && !/Ask about/.test(orca.spoken()); tab++) await orca.key("Tab", /button|entry/);
      await delay(500);
      orca.xdotool("type", "--delay", "60", "Is there a cup?");
      await orca.key("Return", /Working/);
      await orca.hear(/Is there a cup\? Appears to be: Yes/);
      await escapeAndReadOn();
    });

    const throughPopup = async (...keys) => {
      await orca.key("alt+shift+j", /Describe images|Describe the visible tab/);
      await delay(1000);
      for (const [key, pattern] of keys) await orca.key(key, pattern);
      orca.xdotool("key", "Escape");
      await delay(2000);
    };

    test("the popup opens and takes keys, and closing it leaves the reader at their text, picture or link", async () => {
      await read(`${FEED}<p><a href="#">Older posts</a></p><h2>The end</h2>`, "#coffee");
      for (const post of [/Post 1/, /Post 2/, /Post 3/]) await orca.key("h", post);
      await throughPopup(["Tab", /Describe|[Dd]etail/]);
      expect(await orca.key("Down", /\w/)).toMatch(/^Words/);
      await orca.key("alt+shift+period", PHOTOS.coffee);
      await throughPopup();
      await orca.key("Down", /Post 4/);
      await orca.key("Tab", /Older posts/);
      await throughPopup();
      await orca.key("h", /The end/);
    });

    test("closing the popup keeps the reader's place in a frame", async () => {
      const lines = "<h2>Inside</h2><p>One</p><p>Two</p><p>Three</p>";
      await read(`<h1>Feed</h1><iframe title="Lines" srcdoc="${lines}"></iframe>`);
      await orca.key("h", /Inside/);
      for (const line of [/One/, /Two/]) await orca.key("Down", line);
      await throughPopup();
      expect(await orca.key("Down", /\w/)).toMatch(/^Three/);
    });

    test("a post with several pictures says each once, in order", async () => {
      const images = Object.keys(PHOTOS).map((name) => `<img id="${name}" src="/photo/${name}" height="90">`);
      await read(
        `<h1>Feed</h1><article tabindex="0"><p>Holiday</p>${images.toReversed().join("")}</article>`,
        "#cat",
        "#flower",
        "#coffee",
        "#astronaut",
      );
      await orca.key("Tab", PHOTOS.cat);
      await delay(1000);
      expect(orca.spoken()).toMatch(/(flower|dahlia).*(cup|coffee).*person.*cat/);
      expect(count(orca.spoken(), "Appears to be")).toBe(4);
    });

    test("nothing is spoken unasked in a live region, whose own news still is", async () => {
      const page = await read(
        `<h1>Feed</h1><div aria-live="polite"><a href="#"><img src="/photo/cat" height="90"></a></div>`,
        "img",
      );
      orca.xdotool("key", "shift");
      await page.$eval("img", (image) => (image.src = "/photo/coffee"));
      await page.waitForSelector('img[alt*="cup"], img[alt*="coffee"]');
      await page.$eval("div", (region) => region.insertAdjacentHTML("beforeend", "<p>Two new posts</p>"));
      expect(await orca.hear(/Two new posts/)).not.toMatch(/Appears|described/);
    });

    test("a picture that is corrected in the panel is heard in the user's words", async () => {
      await read(`<h1>Feed</h1><img src="/photo/flower">`, "img");
      await orca.key("alt+shift+y", /Appears to be/);
      await delay(1000);
      for (let tab = 0; tab < 8 && !/Correct/.test(orca.spoken()); tab++) await orca.key("Tab", /button/);
      await orca.key("Return", /Description/);
      await delay(500);
      orca.xdotool("key", "ctrl+a");
      orca.xdotool("type", "--delay", "60", "From our garden.");
      for (let tab = 0; tab < 8 && !/Save|Confirm/.test(orca.spoken()); tab++) await orca.key("Tab", /button|combo/);
      await orca.key("Return", /Saved/);
      await orca.key("Escape", /image/);
      await until(async () => {
        await orca.key("ctrl+Home", /Feed/);
        return /From our garden/.test(await orca.key("g", /image/));
      });
    });

    test.runIf(name === "chrome")("the button after a picture is exact from the reading cursor", async () => {
      await callBackground(await world.ownPage("options.html"), "changeSettings", { moreButtons: true });
      await readFeed();
      await toThirdPicture();
      await orca.key("b", /Describe more/);
      expect(await orca.key("Return", /Appears to be: .*(cup|coffee)/)).not.toMatch(/guess/);
      await orca.key("Escape", PHOTOS.coffee);
    });
  },
);
