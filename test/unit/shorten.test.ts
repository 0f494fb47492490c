import * as fc from "fast-check";
import { expect, test } from "vitest";
import { shortened } from "../../src/shared/shorten.ts";

const POST =
  "St. Mary's School. We are delighted to tell all our families that the new library beside the sports hall will open to every pupil from the first week of the spring term and stay open until five on every school day of the year for reading and for homework with help from our staff.";

test.each([
  [POST, 3, /^St\. Mary's School\. We .{110,} term …$/],
  [
    "Six ways to save water at home. 1, Shower. Keep it under five minutes. 2, Dishes. Run only a full machine.",
    1,
    /Shower\. …$/,
  ],
  [
    "The meeting has been moved to the hall by Dr. Jones, who is away until Friday and cannot come to it.",
    1,
    /Jones, …$/,
  ],
  [`${"明日は雨ですから傘を持って駅に来てください。".repeat(5)}`, 1, /^.{30,60}。 …$/],
  ["A little over the limit is said whole, sooner than cut just short.", 1, /short\.$/],
])("%s at level %i ends at a natural break", (text, level, ending) => expect(shortened(text, level)).toMatch(ending));

test("a name holds a useful part of any text, and a higher level never says less", () => {
  const texts = fc.oneof(
    fc.lorem({ mode: "sentences", maxCount: 20 }),
    fc.string({ unit: "grapheme", minLength: 60, maxLength: 400 }),
  );
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 6 }), (text, level) => {
      const [less, more] = [level, level + 1].map((detail) => shortened(text, detail).replace(/ …$/, ""));
      expect(text.startsWith(more) && more.startsWith(less) && more.isWellFormed()).toBe(true);
      expect(less.length).toBeGreaterThanOrEqual(Math.min(text.trimEnd().length, 25));
    }),
    { seed: 1 },
  );
});
