import { range } from "es-toolkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { searchZone } from "../../src/content/zone-search.ts";
import "./arbitraries.ts";

const SIDE = 300;
const at = (column, row) => ({
  left: column * SIDE,
  right: (column + 1) * SIDE,
  top: row * SIDE,
  bottom: (row + 1) * SIDE,
});
const LAYOUTS = {
  "a feed": (index) => at(0, index),
  "a feed that grows upwards": (index, count) => at(0, count - index),
  "a grid": (index) => at(index % 4, Math.floor(index / 4)),
  "a feed with hidden copies": (index) => (index % 3 ? at(0, index) : { left: 0, right: 0, top: 0, bottom: 0 }),
};

test.each(Object.entries(LAYOUTS))("in %s of any length, all that is near is found, by measuring few", (_, place) => {
  fc.assert(
    fc.property(fc.integer({ min: 151, max: 50_000 }), fc.double({ min: 0, max: 1, noNaN: true }), (count, share) => {
      const rects = range(count).map((index) => place(index, count));
      const top = share * rects.reduce((most, { bottom }) => Math.max(most, bottom), 0);
      const zone = { left: -2000, right: 3000, top: top - 2000, bottom: top + 3000 };
      const measured = new Set();
      const found = searchZone(rects, (rect) => measured.add(rect) && rect, zone);
      const near = rects.filter((rect) => rect.right && rect.bottom > zone.top && rect.top < zone.bottom);
      expect(near.filter((rect) => !found.includes(rect))).toEqual([]);
      expect(measured.size).toBeLessThan(400);
    }),
  );
});
