import { expect, test } from "vitest";
import { reliablePart } from "../../src/pipeline/text/transcript.ts";

/** Each clause with the probability of its tokens. */
function reading(clauses, complete = true) {
  const tokens = clauses.flatMap(([text, probability]) =>
    text.split(/(?=[ ,.])/).map((text) => ({ text, probability })),
  );
  return { text: tokens.map(({ text }) => text).join(""), tokens, complete };
}

const GUESSED = reading([
  ["Seatrade House,", 0.9],
  [" London, England", 0.2],
]);

test("a guessed clause is dropped with all that follows, unless the print bears it out", () => {
  expect(reliablePart(GUESSED, "")).toEqual({ text: "Seatrade House", certainty: expect.closeTo(0.9) });
  expect(reliablePart(GUESSED, "LONDON ENGLAND").text).toBe(GUESSED.text);
});

test("a reading that starts with a wild guess is no reading", () => {
  const wild = reading([
    ["The", 0.05],
    [" tower is a famous landmark", 0.8],
  ]);
  expect(reliablePart(wild, "").text).toBe("");
});

test.each([
  ["Shop online. Save now. Shop online. Save", 0.9, "Shop online. Save now."],
  ["No, no, no", 0.9, "No, no, no"],
  ["top, left, top, left", 0.5, "top, left"],
  ["Catch it, cat", 0.5, "Catch it, cat"],
])("%s at %f is read as %s", (text, probability, sound) => {
  expect(reliablePart(reading([[text, probability]]), "").text).toBe(sound);
});

test("counting on is cut from a reading that never ended", () => {
  expect(reliablePart(reading([["Diet Cola 2006, 2007, 2008, 2009", 0.9]], false), "").text.trim()).toBe("Diet Cola");
});
