import * as fc from "fast-check";
import { expect, test } from "vitest";
import { axesOf } from "../../src/pipeline/charts/axes.ts";
import { lookUp } from "../../src/pipeline/charts/lookup.ts";
import { tableOf } from "../../src/pipeline/charts/table.ts";
import { painted } from "../fixtures/painted.ts";

const [WIDTH, HEIGHT] = [600, 600];
const [BLUE, RED] = [
  [40, 110, 220],
  [200, 30, 30],
];

const word = (text, x, y) => ({
  text,
  confidence: 1,
  box: [x - 4 * text.length, y - 6, x + 4 * text.length, y + 6].map((edge) => edge / WIDTH),
});
const printOf = (words) => words.map((own) => ({ lines: [{ text: own.text, words: [own] }] }));

const illegible = async () => ({ say: async () => ({ text: "" }) });

/** Each row is a label, a value, and what is printed for it. */
function barChart(rows, upright = false) {
  const scale = 380 / Math.max(...rows.map(([, value]) => value));
  const bars = rows.map(([, value], index) => {
    const [side, length] = [60 + index * 70, Math.round(value * scale)];
    return [
      upright ? [side, 500 - length, side + 44, 500] : [120, side, 120 + length, side + 44],
      index === 1 ? RED : BLUE,
    ];
  });
  const words = rows.flatMap(([label, value, text = String(value)], index) => {
    const [[x1, y1, x2]] = bars[index];
    return upright
      ? [word(label, x1 + 22, 514), word(text, x1 + 22, y1 - 12)]
      : [word(label, 110 - 4 * label.length, y1 + 22), word(text, x2 + 8 + 4 * text.length, y1 + 22)];
  });
  return tableOf(painted(WIDTH, HEIGHT, bars), printOf(words), false, illegible);
}

const NAMES = ["Chad", "Peru", "Iraq", "Laos", "Mali", "Cuba"];

test("every bar gets its own label and figure, upright or lying", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(fc.integer({ min: 8, max: 99 }), { minLength: 2, maxLength: 6 }),
      fc.boolean(),
      async (values, upright) => {
        const rows = values.map((value, index) => [NAMES[index], value]);
        const { form, cells } = await barChart(rows, upright);
        expect(form).toBe(upright ? "upright" : "lying");
        expect(cells.map(({ label, figure }) => [label, figure?.value])).toEqual(rows);
      },
    ),
    { seed: 1, numRuns: 12 },
  );
});

test("a figure that its bar does not bear out is not given, alone or in a sum", async () => {
  const table = await barChart([
    ["Chad", 9.8],
    ["Peru", 4.5, "45"],
    ["Iraq", 3.1],
  ]);
  expect(
    ["What is the value of Peru?", "What is the sum of all bars?", "What is the value of Iraq?"].map((question) =>
      lookUp(question, table),
    ),
  ).toEqual([undefined, undefined, "3.1, for Iraq."]);
});

const table = await barChart([
  ["Chad", 40],
  ["Peru", 25],
  ["Iraq", 10],
  ["Laos", 0.1],
]);

test.each([
  ["Which country has the longest bar?", "Chad, at 40."],
  ["Which is the second largest?", "Peru, at 25."],
  ["What is the smallest value?", "0.1, for Laos."],
  ["What is the value of the red bar?", "25, for Peru."],
  ["What colour is Peru?", "Red."],
  ["Which country has 10?", "Iraq, at 10."],
  ["How many bars are there?", "4."],
  ["What is the difference between Chad and Iraq?", "30: the difference between 40 (Chad) and 10 (Iraq)."],
  ["What is the average of the two largest bars?", "32.5: the average of 40 (Chad) and 25 (Peru)."],
  ["What is the value of France?", undefined],
  ["What is the sum of Chad and France?", undefined],
  ["What is the ratio of Chad to Peru?", undefined],
  ["How many bars are above 20?", "2."],
  ["Is Chad larger than Peru?", "Yes. 40, for Chad. 25, for Peru."],
  ["Is Chad larger than France?", undefined],
])("%s", (question, answer) => {
  expect(lookUp(question, table)).toBe(answer);
});

test("an axis is figures in step with their places", () => {
  const at = (text, x, y) => ({ text, box: [x - 10, y - 5, x + 10, y + 5] });
  const years = [2010, 2012, 2014, 2018].map((year) => at(String(year), 100 + 30 * (year - 2010), 400));
  const scattered = [at("71", 40, 100), at("69", 40, 200), at("20", 40, 300)];
  expect(axesOf([...years, ...scattered])).toEqual({ horizontal: ["2010", "2018"], vertical: undefined });
});

test("a pie's shares count only where they add up", async () => {
  const pie = (last) =>
    tableOf(
      painted(WIDTH, HEIGHT, []),
      printOf([word("Yes", 500, 100), word("60%", 500, 116), word("No", 80, 300), word(last, 80, 316)]),
      true,
    );
  expect((await pie("40%")).cells.map(({ label, figure }) => `${label} ${figure.text}`)).toEqual(["Yes 60%", "No 40%"]);
  expect(await pie("4%")).toBeUndefined();
});
