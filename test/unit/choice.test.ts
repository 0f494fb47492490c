import fc from "fast-check";
import { expect, test } from "vitest";
import words from "../../models/lexicon.json";
import { Lexicon } from "../../src/english/lexicon.ts";
import { furtherRegions } from "../../src/pipeline/regions/choose.ts";
import "./arbitraries.ts";

const lexicon = new Lexicon(words);
const region = (label, confidence = 1, salience = 0.5) => ({
  id: label,
  label,
  category: lexicon.categoryOf(label),
  confidence,
  salience,
});
const labelsOf = (regions) => regions.map(({ label }) => label);

test("a plan holds at most N regions, none doubtful, and no thing under two names", () => {
  const chance = fc.double({ min: 0, max: 1, noNaN: true });
  const any = fc.tuple(fc.constantFrom(...words.detectable), chance, chance).map((fields) => region(...fields));
  fc.assert(
    fc.property(fc.array(any, { maxLength: 40, size: "max" }), fc.integer({ min: 1, max: 7 }), (ranked, detail) => {
      const plan = mainRegions(ranked, detail, lexicon);
      expect(plan.length).toBeLessThanOrEqual(detail);
      for (const chosen of [plan, furtherRegions(ranked, [], lexicon)]) {
        expect(chosen.filter(({ confidence }) => confidence < 0.5)).toEqual([]);
        for (const a of chosen) expect(chosen.filter((b) => lexicon.overlap(a.label, b.label))).toEqual([a]);
      }
    }),
  );
});

test("scenery that few would mention waits for the list, and clothes join the sentence at high levels", () => {
  const ranked = [region("person"), region("shirt", 0.65, 0.1), region("sky", 1, 0.01)];
  expect(labelsOf(mainRegions(ranked, 3, lexicon))).toEqual(["person"]);
  expect(labelsOf(mainRegions(ranked, 7, lexicon))).toEqual(["person", "shirt"]);
  expect(labelsOf(furtherRegions(ranked, ["person", "shirt"], lexicon))).toEqual(["sky"]);
});

test("more detail leaves out what was said in other words, and what goes without saying", () => {
  const ranked = ["person", "jeans", "pants", "lake", "water", "hand", "tree"].map((label) => region(label));
  expect(labelsOf(furtherRegions(ranked, ["person", "jeans", "lake"], lexicon))).toEqual(["tree"]);
});
