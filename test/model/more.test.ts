import sharp from "sharp";
import { expect, test } from "vitest";
import { modelFiles } from "../../src/node/model-files.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { answersTo, longDescription } from "../../src/pipeline/conversation.ts";
import { Describer } from "../../src/pipeline/describe.ts";
import { Look } from "../../src/pipeline/analysis/look.ts";
import { checkedPart } from "../../src/pipeline/more/claims.ts";
import { captionOf, DEFAULT_STYLE } from "../../src/shared/description.ts";

const describer = await Describer.load(nodeRuntime, modelFiles);
const photo = (name) => `demo/photos/${name}.jpg`;
const analysisOf = async (file) => describer.analyse(await readPicture(file));
const moreOf = async (analysis) =>
  longDescription(describer, analysis, await describer.describe(analysis, DEFAULT_STYLE), DEFAULT_STYLE);
const answers = async (analysis, ...questions) =>
  (await answersTo(describer, analysis, questions, DEFAULT_STYLE)).map(captionOf);
const [cat, coffee, chart] = [
  await analysisOf(photo("cat")),
  await analysisOf(photo("coffee")),
  await analysisOf(photo("chart")),
];

test("a photo's long description comes in steps, the same each time, and lists no thing twice", async () => {
  const { passages: told } = await describer.describe(coffee, { ...DEFAULT_STYLE, detail: 1 });
  const more = await describer.allOfMore(coffee, told, DEFAULT_STYLE);
  expect(more.map(({ step }) => step)).toEqual(more.map(({ step }) => step).toSorted((a, b) => a - b));
  expect(captionOf({ passages: more })).toMatch(/(spoon|saucer).*main colour/);
  const listed = [...told, ...more.filter(({ topic }) => topic === "list")].flatMap(({ regionIds }) => regionIds);
  expect(new Set(listed).size).toBe(listed.length);
  expect(await describer.allOfMore(await analysisOf(photo("coffee")), told, DEFAULT_STYLE)).toEqual(more);
});

test("it stops when the reader leaves", async () => {
  await expect(
    describer.more(await analysisOf(photo("rocket")), [], DEFAULT_STYLE, {
      signal: AbortSignal.abort(new Error("Left")),
    }),
  ).rejects.toThrow("Left");
});

test.each([
  ["A cup sits on a saucer next to an elephant", "A cup sits on a saucer"],
  ["A cup and a blue spoon are on a table", "A cup and a spoon are on a table"],
  ["A cup on a table, likely in Paris", "A cup on a table"],
  ["A giraffe stands by a cup", ""],
])("“%s” is told only as far as it is borne out", async (said, kept) => {
  const look = new Look(describer.model, await coffee.fullImage());
  expect(await checkedPart({ analysis: coffee, look, lexicon: describer.lexicon }, said, 0, true)).toBe(kept);
});

test("a person is described, and neither named nor given a gender", async () => {
  const astronaut = await analysisOf(photo("astronaut"));
  const more = await moreOf(astronaut);
  expect(more).toMatch(/smiling|wearing|suit/);
  expect(more).not.toMatch(/\b(wo)?man\b|\b(she|he|her|his)\b|Collins/i);
  expect(await answers(astronaut, "Who is this?")).toEqual(["Unsure."]);
});

test("a meme's scene comes from its picture, and its words are placed", async () => {
  const band = `<svg width="451" height="400" font-size="27" font-family="sans-serif"><text x="12" y="40">When you park your bicycle</text><text x="12" y="78">next to the ice cream van</text></svg>`;
  const meme = await analysisOf(
    await sharp(await sharp(photo("cat")).extend({ top: 100, background: "white" }).toBuffer())
      .composite([{ input: Buffer.from(band) }])
      .png()
      .toBuffer(),
  );
  expect(meme.view[1]).toBeCloseTo(0.25, 1);
  expect(captionOf(await describer.describe(meme, DEFAULT_STYLE))).toMatch(/^A(?!.*(bicycle|ice cream|van)).*cat/);
  expect(await moreOf(meme)).toMatch(/At the top, it says: “When you park your bicycle\nnext to the ice cream van”/);
});

test("a collage is told panel by panel, each with its own words", async () => {
  const panel = async (name, words, left) => {
    const lettering = `<svg width="400" height="300"><rect width="400" height="50" fill="black" opacity="0.6"/><text x="20" y="38" font-size="32" font-family="sans-serif" font-weight="bold" fill="white">${words}</text></svg>`;
    const input = await sharp(photo(name))
      .resize(400, 300)
      .composite([{ input: Buffer.from(lettering) }])
      .toBuffer();
    return { input, left, top: 10 };
  };
  const collage = await sharp({ create: { width: 830, height: 320, channels: 3, background: "white" } })
    .composite([await panel("cat", "BEFORE WORK", 10), await panel("coffee", "AFTER LUNCH", 420)])
    .png()
    .toBuffer();
  expect(await moreOf(await analysisOf(collage))).toMatch(
    /2 panels\.\nPanel 1:.*cat.*BEFORE WORK.*\nPanel 2:.*(cup|coffee).*AFTER LUNCH/,
  );
});

test("a chart's figures come from its print, however small, or are declined", async () => {
  expect(await answers(chart, "Which day has the highest bar?", "What is the value of Wed?")).toEqual([
    "Fri.",
    "Unsure.",
  ]);
  const figures = [3, 2, 4, 1, 5].map(
    (cups, day) => `<text x="${133 + 100 * day}" y="${374 - 58 * cups}">${cups * 1.5}</text>`,
  );
  const print = `<svg width="640" height="440" font-family="sans-serif" font-size="11" text-anchor="middle"><rect y="70" width="66" height="330" fill="white"/>${figures.join("")}</svg>`;
  const printed = await analysisOf(
    await sharp(photo("chart"))
      .composite([{ input: Buffer.from(print) }])
      .png()
      .toBuffer(),
  );
  expect(await moreOf(printed)).toMatch(/5 upright bars.*“Mon: 4\.5;\nTue: 3;\nWed: 6;\nThu: 1\.5;\nFri: 7\.5”/s);
  expect(await answers(printed, "What is the value of Mon?", "And Thu?", "How many will it be next week?")).toEqual([
    "4.5, for Mon.",
    "1.5, for Thu.",
    "Unsure.",
  ]);
});

test("questions are answered or declined, and may refer to the one before", async () => {
  const asked = [
    "Is there a cat?",
    "What colour are its eyes?",
    "Is the cat black?",
    "What colour is the bus?",
    "Is there a dog?",
    "What colour is it?",
  ];
  expect(await answers(cat, ...asked)).toEqual([
    "Yes.",
    expect.stringMatching(/green|yellow/i),
    "No.",
    "Unsure.",
    "No.",
    "Unsure.",
  ]);
});

test("“Describe…” gets the long description, and “Read…” the text", async () => {
  const [described, unread] = await answers(coffee, "Describe this picture", "Read the text");
  expect([described, unread]).toEqual([expect.stringMatching(/^A.*(cup|coffee).*main colour/), "Unsure."]);
  expect((await answers(chart, "Read it, please"))[0]).toContain("Cups of coffee this week");
});
