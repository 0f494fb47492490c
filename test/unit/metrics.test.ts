import { expect, test } from "vitest";
import { chairScorer } from "../../tools/metrics/chair.ts";
import { ciderScorer } from "../../tools/metrics/cider.ts";
import { answerVerdict, namingVerdict } from "../../tools/metrics/verdicts.ts";
import { headlineRecall, recall, wordF1 } from "../../tools/metrics/words.ts";

const cider = ciderScorer([["a red bus on a road"], ["a cat on a mat"], ["a man flies a kite"]]);

test("CIDEr is 1000 for the reference itself, whatever its gender, and 0 for words that every photo has", () => {
  expect(cider("A person flies a kite.", ["a man flies a kite"])).toBeCloseTo(1000);
  expect(cider("a", ["a cat on a mat"])).toBe(0);
});

test("CIDEr weighs words by rarity, and falls with the gap in length", () => {
  // Worked out from the paper's formula. Of the reference's words "a" weighs 0, "on" ln 1.5, and the other three ln 3.
  const cosine = Math.log(3) / Math.hypot(Math.log(1.5), Math.log(3), Math.log(3), Math.log(3));
  expect(cider("bus", ["a red bus on a road"])).toBeCloseTo((1000 / 4) * cosine * Math.exp(-(5 ** 2) / 72));
});

test("CIDEr pays nothing for saying a word again", () => {
  expect(cider("bus bus bus bus bus bus", ["a red bus on a road"])).toBeLessThan(cider("bus", ["a red bus on a road"]));
});

test.each([
  ["An orange kitten.", false],
  ["A cat and an orange.", true],
  ["A cat with hot dogs.", false],
  ["A cat and dogs.", true],
])("%s invents an object: %s", (caption, invents) => {
  const score = chairScorer({ cat: ["kitten"], orange: [], dog: [], "hot dog": [] });
  expect(score(caption, { boxes: [{ label: "cat" }], captions: ["A hot dog."] })).toBe(invents);
});

test.each([
  ["Two flamingos.", "named"],
  ["A pink bird.", "broader"],
  ["Unsure, perhaps a kite.", "unsure"],
  ["A kite.", "missed"],
])("%s counts as %s", (caption, verdict) => {
  expect(namingVerdict({ caption }, { names: ["flamingo"], broader: ["bird"] })).toBe(verdict);
});

test.each([
  ["About 1,020.", "1000", "right"],
  ["2006.", "2005", "wrong"],
  ["It is orange.", "Orange", "right"],
  ["Unsure.", "3", "unsure"],
])("%s for %s is %s", (given, truth, verdict) => expect(answerVerdict(given, truth)).toBe(verdict));

test("measures of words count what is shared", () => {
  expect(wordF1("no no no", "No, no way")).toBeCloseTo(2 / 3);
  expect(recall("A dog sleeping", "A photo of my dog, who sleeps on the bed")).toBeCloseTo(2 / 3);
  expect(headlineRecall("Descubre mas", "Descubre más")).toBe(0.5);
});
