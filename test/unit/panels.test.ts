import { range } from "es-toolkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { colourOf } from "../../src/image/colours.ts";
import { iou } from "../../src/image/geometry.ts";
import { panelsOf } from "../../src/image/panels.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { painted } from "../fixtures/painted.ts";

const SIDE = 480;
const dots = (x, y) => (Math.hypot((x % 37) - 18, ((y + x / 2) % 41) - 20) < 6 ? [20, 20, 20] : [90, 140, 170]);

test("panels are found in reading order, however many each row has", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 3 }), (rows) => {
      const boxes = rows.flatMap((count, row) =>
        range(count).map((column) => [
          column / count,
          row / rows.length,
          (column + 1) / count,
          (row + 1) / rows.length,
        ]),
      );
      const inset = (box) => box.map((edge, side) => Math.round(edge * SIDE) + (side < 2 ? 4 : -4));
      const found = panelsOf(
        painted(
          SIDE,
          SIDE,
          boxes.map((box) => [inset(box), dots]),
        ),
      );
      expect(found.map((box, index) => iou(box, boxes[index]) > 0.8)).toEqual(boxes.map(() => true));
    }),
    { seed: 1, numRuns: 10 },
  );
});

test.each(["cat", "rocket", "pagoda"])("the photo of a %s is one panel", async (name) => {
  expect(panelsOf(await readPicture(`demo/photos/${name}.jpg`))).toHaveLength(1);
});

test.each(
  Object.entries({
    black: [15, 15, 20],
    white: [250, 245, 240],
    grey: [128, 130, 128],
    red: [210, 20, 30],
    orange: [250, 140, 10],
    brown: [120, 75, 35],
    yellow: [240, 230, 40],
    green: [100, 110, 50],
    blue: [20, 35, 70],
    purple: [130, 60, 170],
    pink: [250, 170, 190],
  }),
)("%s is named", (name, rgb) => expect(colourOf(rgb)).toBe(name));
