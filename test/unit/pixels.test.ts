import sharp from "sharp";
import { expect, test } from "vitest";
import { crop } from "../../src/image/framing.ts";
import { WHOLE } from "../../src/image/geometry.ts";
import { resembles } from "../../src/image/resemblance.ts";
import { readPicture } from "../../src/node/picture-file.ts";

const svg = (body) => sharp(Buffer.from(`<svg width="480" height="320">${body}</svg>`));
const words = (text, fill, y = 175) =>
  `<text x="240" y="${y}" font-size="52" font-family="sans-serif" font-weight="bold" fill="${fill}" text-anchor="middle">${text}</text>`;
const read = async (image) => readPicture(await image.png().toBuffer());

test.each([
  ["white", words("Pool closed", "white"), 24],
  ["black", words("Pool closed", "black"), 255],
  ["black and white", words("Pool", "black", 100) + words("Pool", "white"), 128],
])("%s words on nothing get a backdrop that shows them", async (_, body, level) => {
  expect([...(await read(svg(body))).data.slice(0, 4)]).toEqual([level, level, level, 255]);
});

test("a small, compressed part of a photo resembles that part and no other", async () => {
  const photo = await readPicture("demo/photos/coffee.jpg");
  const small = await readPicture(await sharp("demo/photos/coffee.jpg").resize(170).jpeg({ quality: 60 }).toBuffer());
  const [upper, lower] = [
    [0, 0, 1, 0.5],
    [0, 0.5, 1, 1],
  ];
  expect([upper, lower].map((part) => resembles(crop(small, upper), photo, part))).toEqual([true, false]);
});

test("two notices on the same colour differ by their words alone", async () => {
  const [shown, sent] = await Promise.all(
    ["ROAD CLOSED", "NO HOTLINKING"].map((text) => read(svg(words(text, "white")).flatten({ background: "#444" }))),
  );
  expect([shown, sent].map((picture) => resembles(shown, picture, WHOLE))).toEqual([true, false]);
});
