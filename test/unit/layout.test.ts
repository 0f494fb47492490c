import { range } from "es-toolkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { blobsOf } from "../../src/pipeline/text/blobs.ts";
import { layOut } from "../../src/pipeline/text/layout.ts";
import { frameOf, inPicture, turnedBy } from "../../src/pipeline/text/turn.ts";

const PLAIN = { isRuled: () => false, rightToLeft: false };
const line = (x, y, width, height = 20) => ({ box: [x, y, x + width, y + height] });
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1 });
const between = (min, max) => fc.integer({ min, max });
const shuffled = (lines, random) => random(fc.shuffledSubarray, lines, { minLength: lines.length });

test("every line is read exactly once, wherever it stands", () => {
  const lines = fc.array(fc.tuple(between(0, 600), between(0, 600), between(5, 400), between(8, 90)), {
    maxLength: 30,
  });
  check(lines, fc.boolean(), (places, ruled) => {
    const all = places.map((place) => line(...place));
    const order = layOut(all, { ...PLAIN, isRuled: () => ruled }).flat(2);
    expect(order.map((item) => all.indexOf(item)).sort((a, b) => a - b)).toEqual(range(all.length));
  });
});

test("prose is read column by column under its heading, from the right in Hebrew", () => {
  check(
    between(2, 4),
    between(2, 9),
    between(24, 42),
    fc.boolean(),
    fc.gen(),
    (count, rows, leading, rightToLeft, random) => {
      const columns = range(count).map((x) =>
        range(rows).map((y) => line(340 * x, leading * (y + 1), random(between, 220, 300))),
      );
      const all = [line(0, 0, 340 * count), ...(rightToLeft ? columns.reverse() : columns).flat()];
      expect(layOut(shuffled(all, random), { ...PLAIN, rightToLeft }).flat(2)).toEqual(all);
    },
  );
});

test("a table is read row by row, ruled or not", () => {
  check(
    between(2, 5),
    between(3, 9),
    between(30, 70),
    fc.boolean(),
    fc.gen(),
    (count, rows, leading, ruled, random) => {
      const table = range(rows).map((y) =>
        range(count).map((x) => line(200 * x, leading * y, random(between, 15, 140))),
      );
      expect(layOut(shuffled(table.flat(), random), { ...PLAIN, isRuled: () => ruled }).flat()).toEqual(table);
    },
  );
});

test("a chat is read downwards, and a comic panel by panel", () => {
  const chat = [line(0, 0, 200), line(300, 60, 200), line(300, 84, 180), line(0, 150, 200), line(300, 210, 90)];
  expect(layOut(chat, PLAIN).flat(2)).toEqual(chat);
  const comic = [0, 300].flatMap((x) => [0, 22, 200, 222].map((y) => line(x, y, 120)));
  expect(layOut(comic, { ...PLAIN, isRuled: (_, axis) => axis === 0 }).flat(2)).toEqual(comic);
});

test("a spot on a turned page is found again where it is in the picture", () => {
  check(between(5, 55), between(5, 35), between(0, 3), between(-30, 30), (x, y, quarters, percent) => {
    const grey = { width: 60, height: 40, data: new Uint8ClampedArray(2400).fill(255) };
    for (const row of [y - 1, y]) grey.data.fill(0, row * 60 + x - 1, row * 60 + x + 1);
    const turn = { quarters, slope: percent / 100 };
    const [x1, y1, x2, y2] = inPicture(blobsOf(turnedBy(grey, turn), 128)[0].box, frameOf(grey, turn));
    expect(Math.hypot(30 * (x1 + x2) - x, 20 * (y1 + y2) - y)).toBeLessThan(2);
  });
});
