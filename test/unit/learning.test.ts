import { range } from "es-toolkit";
import * as fc from "fast-check";
import sharp from "sharp";
import { expect, test } from "vitest";
import words from "../../models/lexicon.json";
import known from "../../models/vocabulary.json";
import { Lexicon } from "../../src/english/lexicon.ts";
import { vocabularyOf } from "../../src/english/vocabulary.ts";
import { resize } from "../../src/image/picture.ts";
import { remember } from "../../src/learning/adapter/replay.ts";
import { changePicture, paste } from "../../src/learning/augment/picture-variants.ts";
import { keepsMeaning, synonymVariants } from "../../src/learning/augment/text-variants.ts";
import { chooseVariants, weighted } from "../../src/learning/augment/variants.ts";
import { fingerprintOf, samePicture } from "../../src/learning/exact/fingerprint.ts";
import { findExactMatch } from "../../src/learning/exact/match.ts";
import { findTaughtTerm } from "../../src/learning/words/term.ts";
import { MemoryStore } from "../../src/node/memory-store.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { unit, zeros } from "../../src/onnx/tensor.ts";
import { PICTURE_VARIANTS } from "../../src/shared/correction.ts";
import { passage } from "../../src/shared/description.ts";
import { Random } from "../../src/shared/random.ts";
import { readExport, writeExport } from "../../src/storage/export-format.ts";
import { box } from "./arbitraries.ts";

const [lexicon, vocabulary] = [new Lexicon(words), vocabularyOf(known)];

function whiteBoxOnBlack([x1, y1, x2, y2], side = 100) {
  const data = new Uint8ClampedArray(side * side * 4).map((_, index) => {
    const [x, y] = [((index >> 2) % side) + 0.5, Math.floor(index / 4 / side) + 0.5].map((position) => position / side);
    return index % 4 === 3 || (x > x1 && x < x2 && y > y1 && y < y2) ? 255 : 0;
  });
  return { width: side, height: side, data };
}

function whiteOutside({ width, height, data }, [x1, y1, x2, y2]) {
  const outside = (x, y) => x < x1 - 0.04 || x > x2 + 0.04 || y < y1 - 0.04 || y > y2 + 0.04;
  return data.some(
    (level, index) =>
      index % 4 === 0 && level > 127 && outside(((index / 4) % width) / width, Math.floor(index / 4 / width) / height),
  );
}

test("a box follows its object through every change of the picture", () => {
  fc.assert(
    fc.property(box, fc.constantFrom(...PICTURE_VARIANTS), fc.nat(), (marked, kind, seed) => {
      const { picture, move } = changePicture(whiteBoxOnBlack(marked), kind, seed);
      expect(whiteOutside(picture, move(marked))).toBe(false);
    }),
  );
});

test("CutMix says where it pasted", () => {
  fc.assert(
    fc.property(box, fc.nat(), (marked, seed) => {
      const pasted = paste(whiteBoxOnBlack(marked), marked, whiteBoxOnBlack([0, 0, 0, 0]), seed);
      expect(whiteOutside(pasted.picture, pasted.box)).toBe(false);
      expect(resize(pasted.picture, 1, 1, pasted.box).data[0]).toBeGreaterThan(127);
    }),
  );
});

test.each([
  ["A cat.", false, true],
  ["A cat on the left.", false, false],
  ["A cat.", true, false],
])("%s, with text %s, is flipped: %s", async (caption, holdsText, flipped) => {
  const variants = await chooseVariants({ caption }, { kinds: ["picture"], holdsText, random: new Random(1) });
  expect(variants.some(({ kind }) => kind === "flip")).toBe(flipped);
});

test("bad variants get no weight, and the rest weigh by rank", () => {
  const kept = weighted([{ seed: 1 }, { seed: 2, rating: "bad" }, { seed: 3 }]);
  expect(kept.map(({ variant }) => variant.seed)).toEqual([1, 3]);
  expect(kept[0].weight).toBeGreaterThan(kept[1].weight);
});

test("rewordings keep the user's words and the facts", () => {
  const said = { original: "A cat on a sofa.", caption: "Miso asleep on a red sofa." };
  expect(keepsMeaning(said, "Miso is asleep on the red couch.", lexicon)).toBe(true);
  for (const changed of ["Miso sleeping on a red sofa.", "Miso asleep on a blue sofa.", "Miso asleep on a red bed."]) {
    expect(keepsMeaning(said, changed, lexicon)).toBe(false);
  }
  const variants = synonymVariants(
    { original: "A purse.", caption: "A purse by a microphone." },
    vocabulary,
    new Random(1),
  );
  expect(variants.map(({ caption }) => caption)).toEqual(Array(3).fill("A handbag by a microphone."));
});

test.each([
  ["Miso asleep on the sofa", "Miso", "cat"],
  ["My cat Mister Socks on a sofa", "Mister Socks", "cat"],
  ["A cat on a zorvan", "zorvan", "couch"],
  ["Miso NAPPING ON THE SOFA", "Miso", "cat"],
  ["A fox on a sofa", "fox", "cat"],
  ["A cat lounging on a couch", undefined, "cat"],
])("%s teaches %s", (caption, term, label) => {
  const regions = ["cat", "couch"].map((name) => ({
    label: name,
    confidence: 1,
    salience: 0.5,
    category: lexicon.categoryOf(name),
    box: [0, 0, 0.5, 0.5],
  }));
  expect(
    findTaughtTerm({ caption, original: "A cat on a couch." }, { regions, image: zeros(4, 2) }, lexicon, vocabulary),
  ).toMatchObject({
    term,
    region: { label },
  });
});

test("the replay buffer is bounded, keeps what is pinned, and drops a duplicate first", () => {
  const example = fc.record({
    pinned: fc.boolean(),
    loss: fc.nat(5),
    scene: fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 3, maxLength: 3 }),
  });
  fc.assert(
    fc.property(fc.array(example, { maxLength: 20 }), (examples) => {
      const all = examples.map((item, index) => ({
        ...item,
        id: String(index),
        scene: unit(Float32Array.from(item.scene)),
      }));
      const buffer = all.reduce((kept, item) => remember(kept, item, 4), []);
      expect(buffer.filter(({ pinned }) => pinned)).toEqual(all.filter(({ pinned }) => pinned));
      expect(buffer.filter(({ pinned }) => !pinned)).toHaveLength(
        Math.min(4, all.filter(({ pinned }) => !pinned).length),
      );
    }),
  );
  const [easy, hard, apart] = [
    [0, 1, 0],
    [2, 1, 0],
    [0, 0, 1],
  ].map(([loss, ...scene], id) => ({ id, loss, scene }));
  expect(remember([easy, hard], apart, 2)).toEqual([hard, apart]);
});

test("a picture is known at any size, and its twin with other words is not", async () => {
  const meme = async (text, width) => {
    const label = Buffer.from(
      `<svg width="451" height="300"><text x="40" y="280" font-size="28" fill="white">WHEN IT IS ${text}</text></svg>`,
    );
    const full = await sharp("demo/photos/cat.jpg")
      .composite([{ input: label }])
      .toBuffer();
    return fingerprintOf(await readPicture(await sharp(full).resize(width).jpeg({ quality: 60 }).toBuffer()));
  };
  const original = await meme("MONDAY", 451);
  for (const width of [120, 300, 1600]) expect(samePicture(original, await meme("MONDAY", width))).toBe(true);
  expect(samePicture(original, await meme("SUNDAY", 451))).toBe(false);
});

test("an export reads back whole, and no part of one reads at all", () => {
  const text = fc.string({ unit: "grapheme", minLength: 1 }).map((words) => `x${words}x`);
  const correction = fc.record({
    ...{ id: fc.uuid(), caption: text, label: text, box, original: text, imageText: text, pinned: fc.boolean() },
    ...{
      createdAt: fc.nat(),
      updatedAt: fc.nat(),
      picture: fc.base64String().map((data) => `data:image/jpeg;base64,${data}`),
    },
  });
  fc.assert(
    fc.property(fc.array(correction), fc.nat(), (corrections, cut) => {
      const file = writeExport(corrections);
      expect(readExport(file)).toEqual(corrections);
      expect(() => readExport(file.slice(0, cut % file.length))).toThrow(/failCutOffExport|failNotAnExport/);
    }),
  );
  expect(() => readExport(`{"format":"altogether-corrections","version":2}`)).toThrow("failNewerExport");
});

test("a picture with small print matches however it is read, and its twin with another word does not", async () => {
  const page = async (day, width = 900) => {
    const lines = range(12).map(
      (line) =>
        `<text x="30" y="${40 + 45 * line}">The meeting of group ${line} is on ${line === 5 ? day : "Monday"}.</text>`,
    );
    const image = sharp(
      Buffer.from(`<svg width="900" height="600" font-size="14" font-family="sans-serif">${lines.join("")}</svg>`),
    );
    return readPicture(await image.flatten({ background: "white" }).resize(width).jpeg({ quality: 80 }).toBuffer());
  };
  const store = new MemoryStore();
  const original = { passages: [passage("picture", "text", "The meeting, as an earlier reader had it")] };
  await store.add(await page("Monday"), { caption: "Our rota." }, original);
  const { corrections } = await store.read();
  const matchOf = async (picture) =>
    (await findExactMatch({ picture, text: async () => "Read anew" }, corrections, (id) => store.pictureOf(id)))
      ?.caption;
  for (const width of [400, 900, 1400]) expect(await matchOf(await page("Monday", width))).toBe("Our rota.");
  const twin = await page("Sunday");
  expect(samePicture(corrections[0].fingerprint, fingerprintOf(twin))).toBe(true);
  expect(await matchOf(twin)).toBeUndefined();
});
