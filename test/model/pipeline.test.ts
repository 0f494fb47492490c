import sharp from "sharp";
import { expect, test } from "vitest";
import { Sequences } from "../../src/models/base/sequences.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { WIDE } from "../../src/pipeline/caption/beam-search.ts";
import { pointerTo } from "../../src/pipeline/caption/pointer.ts";
import { Describer } from "../../src/pipeline/describe.ts";
import { withChances } from "../../src/pipeline/regions/calibration.ts";
import { captionOf, DEFAULT_STYLE } from "../../src/shared/description.ts";

const describer = await Describer.load(nodeRuntime, modelFiles);
const analysisOf = async (file) => describer.analyse(await readPicture(file));
const [cat, coffee] = [await analysisOf("demo/photos/cat.jpg"), await analysisOf("demo/photos/coffee.jpg")];
const searchIn = async (analysis, plan) =>
  describer.captioner.search.search(
    new Sequences(await describer.model.continue(analysis.image)),
    plan,
    describer.captioner.penalty(analysis),
    WIDE,
  );
const pointer = (label) => pointerTo(coffee.regions.find((region) => region.label === label));

test.each([
  ["cup", "spoon"],
  ["spoon", "cup"],
])("the beam search names %s and then %s, each in its own piece", async (...labels) => {
  const drafts = await searchIn(coffee, labels.map(pointer));
  expect(new Set(drafts.map((pieces) => pieces.join("|"))).size).toBe(3);
  expect(drafts[0].map((piece, index) => Boolean(describer.lexicon.find(piece, labels[index])))).toEqual([true, true]);
});

test("no sentence names what the detector rules out", async () => {
  const names = async (chance) => {
    const scene = { ...cat, presence: withChances(cat.presence, new Map([["cat", chance]])) };
    return Boolean(describer.lexicon.find(captionOf(await describer.captioner.tell(scene, [], 1)), "cat"));
  };
  expect([await names(1), await names(0)]).toEqual([true, false]);
});

test.each([
  ["pagoda", /^A .*pagoda/],
  ["flower", /flower|dahlia/],
  ["chat", /^A screenshot of a chat\.$/],
  ["chart", /^A bar chart titled “Cups of coffee this week”\.$/],
])("the %s, which COCO has no word for, is named", async (name, caption) => {
  expect(captionOf(await describer.describe(await analysisOf(`demo/photos/${name}.jpg`), DEFAULT_STYLE))).toMatch(
    caption,
  );
});

test("a caption comes before the text is read, the reading can be cancelled, and a quotation is not repaired", async () => {
  const words = `<svg width="451" height="300"><text x="20" y="60" font-size="40" font-family="sans-serif" font-weight="bold" fill="white" stroke="black">HE IS MY BOY</text></svg>`;
  const meme = await analysisOf(
    await sharp("demo/photos/cat.jpg")
      .composite([{ input: Buffer.from(words) }])
      .toBuffer(),
  );
  const [controller, partials] = [new AbortController(), []];
  const onPartial = (partial) => partials.push(partial) && controller.abort(new Error("Left"));
  await expect(describer.describe(meme, DEFAULT_STYLE, { signal: controller.signal, onPartial })).rejects.toThrow(
    "Left",
  );
  expect(partials.map(captionOf)).toEqual([expect.stringMatching(/cat/)]);
  const { passages } = await describer.describe(meme, DEFAULT_STYLE);
  expect(passages.at(-1)).toMatchObject({ source: "picture", text: expect.stringMatching(/^HE IS MY BOY/i) });
});
