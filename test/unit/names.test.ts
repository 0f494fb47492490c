import { expect, test } from "vitest";
import words from "../../models/lexicon.json";
import { Lexicon } from "../../src/english/lexicon.ts";
import { WHOLE } from "../../src/image/geometry.ts";
import { logOdds, zeros } from "../../src/onnx/tensor.ts";
import { withoutDenied } from "../../src/pipeline/analysis/veto.ts";
import { WINDOWS } from "../../src/pipeline/regions/label-scores.ts";
import { named } from "../../src/pipeline/regions/name.ts";

const lexicon = new Lexicon(words);

/** Names a picture in which SigLIP's best name, in every window, is `best`. The calibration passes `chances` through. */
function nameWith(best, chances, regions = [], person = 0) {
  const scores = {
    best: WINDOWS.map(() => best),
    evidence: (name) => [logOdds(chances[name] ?? 0.01)],
    evidenceAnywhere: (name) => scores.evidence(name),
    share: (name) => chances[name] ?? 0,
    boxOf: () => WHOLE,
  };
  const presence = { get: (label) => (label === "person" ? person : 0.01) };
  return named(
    { regions, presence },
    { scores, lexicon, calibration: { logit: (_, [logit]) => logit }, tokens: zeros(4, 2) },
  );
}
const detected = (label, confidence = 0.9) => ({
  label,
  category: lexicon.categoryOf(label),
  confidence,
  interest: 0.5,
  box: WHOLE,
});

test("a sure name makes a region, or makes a detected one more exact", () => {
  expect(nameWith("hammer", { hammer: 0.9 }).regions).toMatchObject([{ label: "hammer" }]);
  expect(nameWith("mallard", { mallard: 0.9 }, [detected("bird")]).regions).toMatchObject([
    { label: "bird", name: "mallard" },
  ]);
});

test("the detector's word gives way where SigLIP sees another thing of that sort, and none of it", () => {
  const labelsWith = (chances) =>
    nameWith("mallard", chances, [detected("dog"), detected("bench")]).regions.map(({ label }) => label);
  expect(labelsWith({ mallard: 0.9 })).toEqual(["bench", "mallard"]);
  expect(labelsWith({ mallard: 0.9, dog: 0.8 })).toContain("dog");
});

test("one thing is not named twice, by SigLIP and by the detector's nearest word", () => {
  const { regions } = nameWith("camper van", { "camper van": 0.9 }, [{ ...detected("car"), box: [0, 0, 0.1, 0.1] }]);
  expect(regions.map(({ label }) => label)).toEqual(["camper van"]);
});

test("a name that the decoder flatly denies becomes a guess", async () => {
  const regions = ["meatball", "plate"].map((label) => ({ ...detected(label), id: label, salience: 0.5 }));
  const look = {
    chancesOfYes: async (questions) => questions.map((question) => (/meatball/.test(question) ? 0.01 : 0.4)),
  };
  const found = await withoutDenied({ regions, presence: new Map([["meatball", 0.9]]) }, look, lexicon);
  expect(found).toMatchObject({ regions: [{ label: "plate" }], guess: { name: "meatball" } });
  expect(found.presence.get("meatball")).toBeLessThan(0.5);
});

test("torn between names, it says the broader word and keeps its best as a guess", () => {
  expect(nameWith("mallet", { mallet: 0.4, tool: 0.9 })).toMatchObject({
    regions: [{ label: "tool" }],
    guess: { name: "mallet" },
  });
});

test.each(["gorilla", "baboon", "walrus"])("what may be a person is never called a %s", (animal) => {
  const { regions, guess, presence } = nameWith(animal, { [animal]: 0.99 }, [detected("person", 0.2)], 0.2);
  expect([regions.map(({ label }) => label), guess, presence.get(animal)]).toEqual([["person"], undefined, 0]);
});

test("the vocabulary has one word for people, and every broader word is in it", () => {
  const names = Object.keys(words.names);
  expect(names.length).toBeGreaterThan(2500);
  expect(names.filter((name) => lexicon.categoryOf(name) === "people" && !words.names[name].activity)).toEqual([
    "person",
  ]);
  expect(Object.values(words.names).filter(({ broader }) => broader && !names.includes(broader))).toEqual([]);
});

test.each([
  ["owl", "an owl"],
  ["umbrella", "an umbrella"],
  ["unicycle", "a unicycle"],
  ["hourglass", "an hourglass"],
  ["scissors", "scissors"],
  ["rice", "rice"],
  ["Eiffel Tower", "the Eiffel Tower"],
])("%s is said as %s", (name, phrase) => expect(lexicon.withArticle(name)).toBe(phrase));
