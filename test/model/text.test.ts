import sharp from "sharp";
import { beforeAll, expect, test } from "vitest";
import { modelFiles } from "../../src/node/model-files.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { Describer } from "../../src/pipeline/describe.ts";
import { Ocr } from "../../src/pipeline/text/ocr.ts";
import { PictureReader } from "../../src/pipeline/text/reader.ts";
import { plainText } from "../../src/pipeline/text/reading.ts";
import { captionOf, DEFAULT_STYLE, imageTextOf } from "../../src/shared/description.ts";

const ocr = new Ocr(modelFiles);
let describer;
beforeAll(async () => void (describer = await Describer.load(nodeRuntime, modelFiles)));

const fixture = (name) => `test/fixtures/text/${name}`;
const svg = (width, height, content, size = 22) =>
  Buffer.from(`<svg width="${width}" height="${height}" font-size="${size}" font-family="sans-serif">${content}</svg>`);
const drawn = (...parts) =>
  sharp(svg(...parts))
    .flatten({ background: "white" })
    .png()
    .toBuffer();
const at = (x, y, text, more = "") => `<text x="${x}" y="${y}" ${more}>${text.replace("&", "&amp;")}</text>`;

/** With OCR alone. */
async function readerOf(file, kind = "screenshot") {
  const silent = async () => ({ text: "", tokens: [] });
  return new PictureReader(ocr, silent, await readPicture(file), { kind, text: "likely" });
}
const read = async (file, ...languages) => (await readerOf(file)).text({ languages });
const described = async (file) => describer.describe(await describer.analyse(await readPicture(file)), DEFAULT_STYLE);

test.each([
  ["uk.png", "uk", "Бібліотека зачинена у вівторок.\nПовертайте книжки до п'ятниці.\nДякуємо за розуміння!"],
  ["ja-horizontal.png", "ja", "明日は雨です\n傘を持って\n駅に来てください"],
  ["ja-vertical.png", "ja", "明日は雨です\n傘を持って\n駅に来てください"],
  ["ar.jpg", "ar", "المكتبة مغلقة يوم الثلاثاء\nشكرا لكم على حسن تفهمكم"],
  ["he.jpg", "he", "הספרייה סגורה ביום שלישי\nתודה רבה על ההבנה"],
  ["hi.jpg", "hi", "पुस्तकालय मंगलवार को बंद रहेगा\nकृपया किताबें समय पर लौटाएं"],
  ["ko.jpg", "ko", "도서관은 화요일에 문을 닫습니다\n협조해 주셔서 감사합니다"],
  ["zh-Hans.jpg", "zh-Hans", "请按时归还图书，谢谢合作"],
])("%s is read in its language, among others", async (name, language, text) => {
  const reading = await read(fixture(name), "fr", language);
  expect(plainText(reading)).toContain(text);
  expect(reading.blocks[0].language).toBe(language);
});

test("Russian is read", async () => {
  expect(plainText(await read(await drawn(600, 100, at(20, 50, "Завтра магазин будет закрыт")), "ru"))).toBe(
    "Завтра магазин будет закрыт",
  );
});

test.each([
  ["de", "Die Bäckerei öffnet später.\nGrüße aus der Hauptstraße!\nFrühstück für 5 €"],
  ["es", "Mañana cumple un año.\n¿Quién traerá el jamón?\nÉl llegó después del té."],
])("accents are kept in %s, though nobody asked for it", async (language, text) => {
  const reading = await read(fixture(`${language}.png`));
  expect([plainText(reading), reading.blocks[0].language]).toEqual([text, language]);
});

test.each(["uk.png", "ja-horizontal.png"])("without its language, %s is admitted to and not quoted", async (name) => {
  const description = await described(fixture(name));
  expect([captionOf(description), imageTextOf(description)]).toEqual([
    expect.stringMatching(/text that I cannot read\.$/),
    "",
  ]);
});

test.each([0, 90, 180, 270, 8])("two columns turned by %i degrees are read one after the other", async (angle) => {
  const text = plainText(
    await read(await sharp(fixture("two-columns.png")).rotate(angle, { background: "white" }).toBuffer()),
  );
  expect(text).toMatch(/^The ferry will not sail on\nTuesday [^]* until May\.\nThe library [^]* welcome too\.$/);
});

test("code keeps its operators, and cards their own words", async () => {
  expect(plainText(await read(fixture("code.png"))).split("\n")).toEqual(
    expect.arrayContaining([
      "if item.quantity < 1:",
      "subtotal += item.price * item.quantity",
      "return round(subtotal * (1 - discount) * (1 + tax), 2)",
    ]),
  );
  expect(plainText(await read(fixture("infographic.png")))).toMatch(
    /^Six ways.*\n1\tShower\nKeep it under five minutes\.\n2\tDishes\n/,
  );
});

test("a table is read row by row, with its signs and figures", async () => {
  const rows = [
    ["Item", "Price", "Stock"],
    ["Elm Street bread", "$2.75", "12"],
    ["Milk & honey", "$14.00", "7"],
    ["Tea", "$0.99", "135"],
  ];
  const table = await drawn(
    700,
    260,
    rows.flatMap((row, y) => row.map((cell, x) => at(30 + 260 * x, 50 + 50 * y, cell))).join(""),
  );
  expect(plainText(await read(table))).toBe(rows.map((row) => row.join("\t")).join("\n"));
});

test("a chart's title and small figures are read, each with its point and its place", async () => {
  const values = ["4.1", "7.4", "45.3%", "2019"];
  const bars = values.map(
    (value, x) =>
      `<rect x="${100 + 120 * x}" y="200" width="60" height="150" fill="navy"/>${at(115 + 120 * x, 190, value)}`,
  );
  const titles =
    at(100, 35, "COVID-19 cases in all towns 2020", 'font-size="22"') +
    at(-320, 40, "Number of people", 'transform="rotate(-90)"');
  const reader = await readerOf(await drawn(640, 400, titles + bars.join(""), 12), "chart");
  const words = (await reader.print()).flatMap(({ lines }) => lines.flatMap(({ words }) => words));
  expect(
    values.map((value) => Math.floor((words.find(({ text }) => text === value).box[0] * 640 - 100) / 120)),
  ).toEqual([0, 1, 2, 3]);
  expect(await reader.title()).toBe("COVID-19 cases in all towns 2020");
  expect(plainText(await reader.text())).toContain("Number of people");
});

test("a smudged word leaves a mark", async () => {
  const smudge = await sharp(await drawn(150, 40, at(4, 28, "wmnexoqkz"), 24))
    .blur(3.2)

    .toBuffer();
  const page = sharp(
    await drawn(700, 100, at(345, 58, "Please leave the", 'text-anchor="end"') + at(502, 58, "at the door"), 24),
  );
  expect(plainText(await read(await page.composite([{ input: smudge, left: 350, top: 30 }]).toBuffer()))).toBe(
    "Please leave the […] at the door",
  );
});

test("a meme gives its captions with their places, and nothing more", async () => {
  const caption = (y, text) =>
    ['stroke="black" stroke-width="4"', 'fill="white"']
      .map((paint) => at(300, y, text, `${paint} font-weight="bold" text-anchor="middle"`))
      .join("");
  const words = svg(600, 500, caption(60, "WHEN YOU BRING") + caption(470, "YOUR OWN BAG"), 48);
  const meme = await sharp("demo/photos/pagoda.jpg")
    .resize(600, 500)
    .composite([{ input: words }])
    .toBuffer();
  const reading = await (await describer.analyse(await readPicture(meme))).text();
  expect(plainText(reading)).toBe("WHEN YOU BRING\nYOUR OWN BAG");
  expect(reading.blocks.map(({ box }) => Math.round(box[1]))).toEqual([0, 1]);
});

test.each([
  ["bears OCR out", "Closed on Tuesday", ["low"]],
  ["sees more", "Closed on Tuesday for a wedding", ["low", "full"]],
  ["sees less", "Closed", ["low", "full"]],
])("where the quick look %s, the looks are as few as can be", async (_, text, looks) => {
  const asked = [];
  const ask = async (_, about) => asked.push(about) && { text, tokens: [{ text, probability: 0.9 }], complete: true };
  const picture = await readPicture(await drawn(400, 200, at(30, 100, "Closed on Tuesday"), 30));
  await new PictureReader(ocr, ask, picture, { kind: "photo", text: "likely" }).text();
  expect(asked).toEqual(looks);
});

test("a picture of any shape can be read", async () => {
  for (const [width, height] of [
    [1, 1],
    [3000, 2],
    [2, 3000],
  ])
    expect((await read(await drawn(width, height, ""))).blocks).toEqual([]);
});
