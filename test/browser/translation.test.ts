import sharp from "sharp";
import { expect, test } from "vitest";
import { callBackground } from "../../tools/harness/calls.ts";
import {
  describeMore,
  descriptionIn,
  nameMatching,
  panelOf,
  photo,
  press,
  sign,
  targetAt,
  useBrowser,
} from "./support.ts";

const world = useBrowser();

/** Stands in for the browser's translator. Its German is English in capitals. */
function standIn() {
  Object.defineProperty(navigator, "language", { value: "de" });
  globalThis.downloaded = false;
  globalThis.Translator = {
    availability: async () => (downloaded ? "available" : "downloading"),
    async create({ targetLanguage }) {
      if (!downloaded) throw new DOMException("It needs a click", "NotAllowedError");
      return {
        translate: async (text) =>
          targetLanguage === "de" ? text.toUpperCase() : text.replace("Gibt es eine Katze", "Is there a cat"),
      };
    },
  };
}

test(
  "descriptions and answers are translated once the language has come, and the user's own words are not",
  { timeout: 200_000 },
  async () => {
    const page = await world.open(`<img src="/photo/cat">`);
    const english = await nameMatching(page, "img");
    const host = await (await targetAt(world.browser, "/offscreen.html")).asPage();
    await host.evaluate(standIn);
    await callBackground(await world.ownPage("options.html"), "changeSettings", { translate: true });
    await describeMore(page);
    const panel = await panelOf(page);
    expect(await descriptionIn(panel, /cat/)).toContain(english);

    await host.evaluate(() => (downloaded = true));
    await page.waitForSelector('img[lang="de"][alt*="CAT"]');
    await panel.type(".ask input", "Gibt es eine Katze?\n");
    await descriptionIn(panel, /Katze\? Appears to be: YES/);

    const words = await sign("OPEN TODAY");
    world.routes.set("/sign", (_, response) => response.end(words));
    const other = await world.open(`<img src="/sign">`);
    await nameMatching(other, "img", /^Appears to be: [^a-z]+ Still reading its text\.$/);
    await other.close();
    await page.bringToFront();

    await press(panel, "Correct");
    await (await panel.waitForSelector("textarea")).evaluate((field) => field.select());
    await panel.type("textarea", "Miso is waiting.");
    await press(panel, "Save");
    await panel.waitForSelector("::-p-text(Saved.)");
    await press(panel, "Close").catch(() => undefined);
    await nameMatching(page, "img", /Miso is waiting\./);
    const mirrored = await sharp(photo("cat")).flop().toBuffer();
    world.routes.set("/mirrored", (_, response) => response.end(mirrored));
    await nameMatching(await world.open(`<img src="/mirrored">`), "img", /: [^a-z]*Miso[^a-z]*$/, 100_000);
  },
);
