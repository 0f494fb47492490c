import sharp from "sharp";
import { expect, test } from "vitest";
import { nameMatching, photo, until, useBrowser } from "./support.ts";

const world = useBrowser();

/** Runs the job "describe" on a meme that no cache has seen, and lists what comes back. It leaves after `wanted` replies. */
async function describeMeme(own, word, wanted) {
  const words = `<svg width="451" height="300"><text x="20" y="60" font-size="44" font-family="sans-serif" font-weight="bold" fill="white" stroke="black">${word}</text></svg>`;
  const file = await sharp(photo("cat"))
    .composite([{ input: Buffer.from(words) }])
    .toBuffer();
  return own.evaluate(
    (bytes, wanted) =>
      new Promise((resolve) => {
        const [port, replies] = [chrome.runtime.connect({ name: "describe" }), []];
        port.onMessage.addListener((reply) => replies.push(reply) === wanted && resolve(port.disconnect() ?? replies));
        const source = { blob: new Blob([Uint8Array.from(bytes)]) };
        port.postMessage({
          source,
          wording: { detail: 3, guessGender: false, languages: [], addedLanguages: [] },
          priority: 0,
        });
      }),
    [...file],
    wanted,
  );
}

test("a caption arrives before the text, and leaving then cancels the reading and harms no later picture", async () => {
  const own = await world.ownPage("options.html");
  await nameMatching(await world.open(`<img src="/photo/cat">`), "img");
  const state = async () =>
    (await own.evaluate(() => chrome.runtime.sendMessage({ target: "hostInternal", name: "state" }))).value;
  const sourcesOf = ({ passages }) => passages.map(({ source }) => source);

  const [{ partial }, , { value }] = await describeMeme(own, "FEED ME NOW", 3);
  expect([partial.description, value.description].map(sourcesOf)).toEqual([["model"], ["model", "picture"]]);
  const { stages } = await state();

  await describeMeme(own, "LET ME SLEEP", 1);
  await until(async () => !(await state()).waiting);
  // Only a description that ran to its end leaves its timings.
  expect((await state()).stages).toEqual(stages);
  await nameMatching(await world.open(`<img src="/photo/coffee">`), "img", /cup|coffee/);
});
