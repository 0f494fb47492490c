import { mapValues } from "es-toolkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import words from "../../models/lexicon.json";
import { Lexicon } from "../../src/english/lexicon.ts";
import { SURE } from "../../src/pipeline/regions/calibration.ts";
import { furtherRegions, planFor } from "../../src/pipeline/regions/choose.ts";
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

const chance = fc.double({ min: 0, max: 1, noNaN: true });
const labels = fc.constantFrom(...words.detectable, ...Object.keys(words.names).slice(0, 200));
const anyRanked = fc
  .uniqueArray(fc.tuple(labels, chance, chance), { maxLength: 40, size: "max", selector: ([label]) => label })
  .map((all) => all.map((fields) => region(...fields)).sort((a, b) => b.salience - a.salience));
const planned = (ranked, detail) => Object.values(planFor(ranked, detail, lexicon)).flat();

test("a plan holds at most N regions, none doubtful, and no thing under two names", () => {
  fc.assert(
    fc.property(anyRanked, fc.integer({ min: 1, max: 7 }), (ranked, detail) => {
      const plan = planned(ranked, detail);
      expect(plan.length).toBeLessThanOrEqual(detail);
      for (const chosen of [plan, furtherRegions(ranked, [], lexicon)]) {
        expect(chosen.filter(({ confidence }) => confidence < SURE)).toEqual([]);
        for (const a of chosen) expect(chosen.filter((b) => lexicon.overlap(a.label, b.label))).toEqual([a]);
      }
    }),
  );
});

test("a higher level plans all that a lower one does", () => {
  fc.assert(
    fc.property(anyRanked, fc.integer({ min: 1, max: 6 }), (ranked, detail) => {
      expect(planned(ranked, detail + 1)).toEqual(expect.arrayContaining(planned(ranked, detail)));
    }),
  );
});

test("at high levels clothes join the sentence, and scenery that few would mention is listed", () => {
  const ranked = [region("person"), region("shirt", 0.8, 0.1), region("sky", 1, 0.01)];
  expect(labelsOf(planned(ranked, 3))).toEqual(["person"]);
  expect(mapValues(planFor(ranked, 7, lexicon), labelsOf)).toEqual({ sentence: ["person", "shirt"], listed: ["sky"] });
});

test("a thing is said by its most exact name", () => {
  expect(labelsOf(planned([region("building", 1, 0.9), region("cathedral")], 3))).toEqual(["cathedral"]);
});

test("more detail leaves out what was said in other words, and what goes without saying", () => {
  const ranked = ["person", "jeans", "pants", "lake", "water", "hand", "tree"].map((label) => region(label));
  expect(labelsOf(furtherRegions(ranked, ["person", "jeans", "lake"], lexicon))).toEqual(["tree"]);
});
