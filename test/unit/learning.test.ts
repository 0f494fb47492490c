import { isEqual, maxBy, range } from "es-toolkit";
import * as fc from "fast-check";
import sharp from "sharp";
import { expect, test } from "vitest";
import words from "../../models/lexicon.json";
import known from "../../models/vocabulary.json";
import { Lexicon } from "../../src/english/lexicon.ts";
import { vocabularyOf } from "../../src/english/vocabulary.ts";
import { openingOf, withOpening } from "../../src/learning/adapter/opening.ts";
import { replayed } from "../../src/learning/adapter/replay.ts";
import { changePicture, paste } from "../../src/learning/augment/picture-variants.ts";
import { keepsMeaning, synonymVariants } from "../../src/learning/augment/text-variants.ts";
import { recaptioned, toppedUp, weighted } from "../../src/learning/augment/variants.ts";
import { fingerprintOf, samePicture } from "../../src/learning/exact/fingerprint.ts";
import { findExactMatch } from "../../src/learning/exact/match.ts";
import { emptyCorrection } from "../../src/learning/revise.ts";
import { changesIn, preferencesOf, withPreferences } from "../../src/learning/selection/preferences.ts";
import { withTaughtWords } from "../../src/learning/words/rename.ts";
import { MemoryStore } from "../../src/node/memory-store.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { planFor } from "../../src/pipeline/regions/choose.ts";
import { PICTURE_VARIANTS } from "../../src/shared/correction.ts";
import { captionOf, passage } from "../../src/shared/description.ts";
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

test("a variant follows from its seed, keeps the picture's size, and differs from it", () => {
  fc.assert(
    fc.property(fc.constantFrom(...PICTURE_VARIANTS), fc.nat(), (kind, seed) => {
      const picture = whiteBoxOnBlack([0.1, 0.1, 0.4, 0.7], 150);
      const [first, second] = range(2).map(() => changePicture(picture, kind, seed));
      expect([first.width, first.height, isEqual(first, second), isEqual(first, picture)]).toEqual([
        150,
        150,
        true,
        false,
      ]);
    }),
  );
});

test("CutMix pastes the marked part", () => {
  fc.assert(
    fc.property(box, fc.nat(), (marked, seed) => {
      const { data } = paste(whiteBoxOnBlack(marked), marked, whiteBoxOnBlack([0, 0, 0, 0]), seed);
      expect(data.some((level, index) => index % 4 === 0 && level > 127)).toBe(true);
    }),
  );
});

test.each([
  ["A cat.", false, true],
  ["A cat on the left.", false, false],
  ["A cat.", true, false],
])("%s, with text %s, is flipped: %s", async (caption, holdsText, flipped) => {
  const variants = await toppedUp({ caption }, { kinds: ["picture"], holdsText, random: new Random(1) });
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

test("a new caption keeps the changed pictures and all that was rated", () => {
  const variants = [
    { kind: "blur", rating: "bad" },
    { kind: "flip" },
    { kind: "synonym" },
    { kind: "synonym", rating: "good" },
  ];
  expect(recaptioned(variants, "On the left.")).toEqual([{ ...variants[0], caption: "On the left." }, variants[3]]);
});

test("the replay is bounded, has the newest and the pinned, and does not depend on the order", () => {
  const item = fc.record({ id: fc.uuid(), createdAt: fc.nat(), pinned: fc.nat(9).map((draw) => !draw) });
  fc.assert(
    fc.property(fc.uniqueArray(item, { selector: ({ id }) => id, minLength: 1, maxLength: 90, size: "max" }), (all) => {
      const [chosen, pinned] = [replayed(all), all.filter(({ pinned }) => pinned)];
      expect(chosen).toEqual(expect.arrayContaining([...pinned, maxBy(all, ({ createdAt }) => createdAt)]));
      expect(chosen.length).toBeGreaterThanOrEqual(Math.min(32, all.length));
      expect(chosen.length).toBeLessThanOrEqual(32 + pinned.length);
      expect(replayed(all.toReversed())).toEqual(chosen);
    }),
  );
});

test.each([
  ["Photo: a cat on a sofa.", "Photo: a dog is running."],
  ["Photo: a close up of a cat.", "Photo: a dog is running."],
  ["Photo: Two cats.", "Photo: A dog is running."],
  ["This picture shows two cats.", "This picture shows a dog running."],
  ["A photo of Miso asleep.", "A photo of a dog running."],
  ["Picture of black cats.", "Picture of a dog running."],
  ["A blurry photo of a cat.", undefined],
  ["Holiday snap of a cat.", undefined],
  ["I see a cat.", "I see a dog running."],
  ["Monday in Berlin: a cat.", undefined],
  ["A close up of a black cat.", undefined],
  ["A black cat on a sofa.", undefined],
])("the opening of “%s” gives “%s”", (caption, heard) => {
  const correction = { caption, original: "A close up of a cat.", word: { text: "Miso" } };
  const opening = openingOf(correction, { lexicon, vocabulary });
  const parts = { passages: [passage("model", "caption", "A dog is running.")], regions: [{}] };
  expect(opening && captionOf(withOpening(parts, opening))).toBe(heard);
});

test("what the user keeps adding or taking out changes the plan, and a change made now and then does not", () => {
  const region = (label, salience) => ({
    id: label,
    label,
    salience,
    confidence: 1,
    category: lexicon.categoryOf(label),
  });
  const analysis = { regions: [region("person", 0.9), region("bench", 0.6), region("tree", 0.3), region("hat", 0.01)] };
  const original = "A person on a bench by a tree.";
  const planAfter = (captions, detail = 3) => {
    const preferences = preferencesOf(
      captions.map((caption) => changesIn({ caption, original }, "person", analysis, { lexicon, vocabulary })),
    );
    const { sentence, listed } = planFor(withPreferences(analysis, preferences, lexicon).regions, detail, lexicon);
    return [...sentence, ...listed].map(({ label }) => label).join(" ");
  };
  const [adding, removing] = ["A person in a hat on a bench by a tree.", "A person on a bench."];
  expect(planAfter(Array(5).fill(adding))).toBe("person bench tree hat");
  expect(planAfter(Array(5).fill(adding), 1)).toBe("person");
  expect(planAfter(Array(5).fill(removing))).toBe("person bench");
  expect(planAfter(Array(2).fill(adding))).toBe("person bench tree");
  expect(planAfter(range(20).map((index) => [adding, removing, original][index % 3]))).toBe("person bench tree");
});

test.each([
  ["A black cat on a sofa.", "Lady", true, true, "Lady on a sofa."],
  ["A cat on a sofa.", "Miso", true, false, "A cat that looks like Miso on a sofa."],
  ["Two cats on a sofa.", "Miso", true, true, "Two cats on a sofa. One of them looks like Miso."],
  ["A cat on a sofa.", "ocelot", false, true, "An ocelot on a sofa."],
  ["Two cats on a sofa.", "fox", false, true, "Two foxes on a sofa."],
  ["A cat on a sofa.", "fox", false, false, "A cat on a sofa. Perhaps it shows a fox."],
])("“%s” with %s (a name: %s, certain: %s) is “%s”", (ours, text, isName, isCertain, heard) => {
  const match = { region: { id: "cat", label: "cat", category: "animals" }, word: { text, isName }, isCertain };
  const parts = { passages: [passage("model", "caption", ours)], regions: [] };
  expect(captionOf(withTaughtWords(parts, [match], lexicon))).toBe(heard);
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
      word: fc.option(fc.record({ text, isName: fc.boolean() })),
      denied: fc.array(text),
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
  expect(() => readExport(`{"format":"altogether-corrections","version":3}`)).toThrow("failNewerExport");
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
  const correction = { ...emptyCorrection("1", await page("Monday"), original), caption: "Our rota." };
  await store.put(correction, await page("Monday"));
  const matchOf = async (picture) => (await findExactMatch({ picture, text: async () => "Read anew" }, store))?.caption;
  for (const width of [400, 900, 1400]) expect(await matchOf(await page("Monday", width))).toBe("Our rota.");
  const twin = await page("Sunday");
  expect(samePicture(correction.fingerprint, fingerprintOf(twin))).toBe(true);
  expect(await matchOf(twin)).toBeUndefined();
});
