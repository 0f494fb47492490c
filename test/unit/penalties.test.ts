import { expect, test } from "vitest";
import words from "../../models/lexicon.json";
import known from "../../models/vocabulary.json";
import { Lexicon } from "../../src/english/lexicon.ts";
import { BeamPenalty } from "../../src/pipeline/caption/penalties.ts";

const seen = { cat: 1, kitten: 1, couch: 1, person: 1, bird: 1, dog: 0.4 };
const common = new Set(known.common);
const penaltyWith = (options) =>
  new BeamPenalty(
    new Lexicon(words),
    { get: (label) => seen[label] ?? 0 },
    { isCommon: (word) => common.has(word), ...options },
  );
const penalty = penaltyWith();
const PLAN = [{ label: "cat" }, { label: "couch" }];
const costOf = (pieces, plan = PLAN, finished = true) => penalty.of(pieces, plan, finished);

test("a caption that follows the plan costs nothing, by any name for its things", () => {
  expect(costOf([" A kitten", " on a sofa"])).toBe(0);
});

test("the less likely a thing is, the more it costs to name", () => {
  const [doubted, absent] = ["dog", "horse"].map((thing) => costOf([" A cat", ` and a ${thing} on a couch`]));
  expect(doubted).toBeGreaterThan(0);
  expect(absent).toBeGreaterThan(doubted);
});

test("a region costs only once its piece closes without it, and more if the caption never reaches it", () => {
  expect(costOf([" A cat", " on a"], PLAN, false)).toBe(0);
  expect(costOf([" A cat", " asleep"])).toBeGreaterThan(0);
  expect(costOf([" A cat"])).toBeGreaterThan(costOf([" A cat", " asleep"]));
});

test("a thing may not be named twice, but two people may", () => {
  expect(costOf([" A cat", " on a couch by a couch"])).toBeGreaterThan(0);
  expect(costOf([" A man and a woman"], [{ label: "person" }])).toBe(0);
});

test.each([
  [2, " Two cats", " A cat"],
  [-2, " A cat", " Two cats"],
])("at log odds of %i for several,%s is free and%s is not", (several, right, wrong) => {
  const plan = [{ label: "cat", region: { several } }];
  expect([costOf([right], plan), costOf([wrong], plan) > 0]).toEqual([0, true]);
});

test.each([
  ["a noun outside COCO", " A cat with a hammer"],
  ["a narrower word for a thing that is there", " A cat and a flamingo"],
  ["a word that nothing can check", " A cat in Reykjavik"],
  ["a child that is not plain", " A cat and a boy"],
  ["a loop", " A white white fluffy white cat"],
])("%s costs, and is never spoken", (_, text) => {
  expect([costOf([text], [{ label: "cat" }]) > 0, penalty.allows([text], [{ label: "cat" }])]).toEqual([true, false]);
});

test("a planned name is not taken for its parts, even half written", () => {
  const plan = [{ label: "sea lion" }];
  expect([
    costOf([" A sea lion"], plan),
    costOf([" A sea"], plan, false),
    penalty.allows([" A sea lion"], plan),
  ]).toEqual([0, 0, true]);
});

test("at level 1 a second thing costs", () => {
  const costs = [" A sleeping cat", " A cat on a couch"].map((text) =>
    penaltyWith({ mostThings: 1 }).of([text], [PLAN[0]], true),
  );
  expect([costs[0], costs[1] > 0]).toEqual([0, true]);
});
