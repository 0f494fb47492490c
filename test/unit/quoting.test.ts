import { expect, test } from "vitest";
import { weigh } from "../../src/pipeline/text/second-opinion.ts";
import { textOf } from "../../src/pipeline/text/word.ts";
import { readableLanguages } from "../../src/shared/languages.ts";
import { unfoundWords } from "../../tools/metrics/words.ts";

/** "word/40" is 40% sure, and "word?" is in no dictionary. */
const parsed = (words) =>
  words.split(" ").map((word, index) => {
    const [, text, unknown, percent = 96] = /^(.+?)(\?)?(?:\/(\d+))?$/.exec(word);
    const sure = percent / 100;
    return { text, known: !unknown, confidence: sure, probability: sure, box: [10 * index, 0, 10 * index + 8, 10] };
  });

function together(seen, said) {
  const line = { words: parsed(seen), evident: true };
  const { mended, unplaced } = weigh([line], parsed(said));
  return [textOf(mended.get(line) ?? line.words), ...unplaced.map(({ text }) => text)].join(" + ");
}

test.each([
  ["mends a misread word, in the case of the print", "VERY LJEIRD?/40", "very weird/70", "VERY WEIRD"],
  ["cannot reword clear print", "a hormone problem", "a hormonal/60 problem", "a hormone problem"],
  ["cannot drop words", "rock is about to hit", "rock is hit", "rock is about to hit"],
  ["cannot add little words", "paying onto Google", "paying to/60 onto Google", "paying onto Google"],
  ["cannot guess a figure", "save 50%/60 today", "save 80%/60 today", "save […] today"],
  ["leaves one gap where both are in doubt", "the xq?/20 zzv?/30 door", "the green/20 front/20 door", "the […] door"],
  ["adds lettering that it is sure of", "registered mark", "Diet Coke, registered mark", "registered mark + Diet Coke"],
  [
    "does not go on to describe",
    "bring your bag",
    "bring your bag. the/40 picture/20 is taken. In a forest",
    "bring your bag",
  ],
  ["does not repeat itself", "Shop online", "Shop online. Shop online.", "Shop online"],
])("the captioner %s", (_, seen, said, expected) => expect(together(seen, said)).toBe(expected));

test("any tag finds its language, and English is always read", () => {
  const tags = ["pt-BR", "zh-TW", "zh", "nb_NO", "iw", "th", "", "not a tag", "PT"];
  expect(readableLanguages(tags)).toEqual(["pt", "zh-Hant", "zh-Hans", "no", "he", "en"]);
});

test("a quoted word is unfound only if its transcript lacks it, whatever the spacing", () => {
  expect(unfoundWords("Roadmap to […] wrox.com, dont go far", "ROAD MAP TO wroxcom DON'T GO")).toEqual({
    quoted: 7,
    unfound: ["far"],
  });
});
