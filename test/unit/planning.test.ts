import { sumBy } from "es-toolkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fromView, toView, viewOf } from "../../src/image/framing.ts";
import { area, enclose, iou, overlap } from "../../src/image/geometry.ts";
import { layOut } from "../../src/models/base/rows.ts";
import { nonMaxSuppression } from "../../src/pipeline/regions/detect.ts";
import { mergeChains } from "../../src/pipeline/regions/group.ts";
import { orderByRules } from "../../src/pipeline/regions/order.ts";
import { CATEGORIES } from "../../src/shared/description.ts";
import { box } from "./arbitraries.ts";

const region = fc
  .record({ box, category: fc.constantFrom(...CATEGORIES), strength: fc.nat(100) })
  .map((fields) => ({ ...fields, confidence: 1, count: 1, features: Float32Array.of(1) }));
const regions = fc.array(region, { minLength: 1, maxLength: 10 });

test("IoU is symmetric and within 0 to 1, and an enclosing box holds its parts", () => {
  fc.assert(
    fc.property(box, box, (a, b) => {
      expect(iou(a, b)).toBeCloseTo(iou(b, a));
      expect(iou(a, b) >= 0 && iou(a, b) <= 1 + 1e-9).toBe(true);
      expect(overlap(enclose([a, b]), a)).toBeCloseTo(area(a));
    }),
  );
});

test("a box survives the trip through any view", () => {
  const side = fc.integer({ min: 10, max: 9000 });
  fc.assert(
    fc.property(box, side, side, (inner, width, height) => {
      const view = viewOf({ width, height });
      expect(toView(fromView(inner, view), view)).toEqual(inner.map((edge) => expect.closeTo(edge)));
    }),
  );
});

test("suppression keeps the strongest, and no two of a category that overlap", () => {
  fc.assert(
    fc.property(regions, (all) => {
      const kept = nonMaxSuppression(all);
      expect(kept[0].strength).toBe(Math.max(...all.map(({ strength }) => strength)));
      for (const a of kept)
        for (const b of kept) expect(a === b || a.category !== b.category || iou(a.box, b.box) <= 0.3).toBe(true);
    }),
  );
});

test("merges chain, and lose no detection", () => {
  fc.assert(
    fc.property(regions, fc.array(fc.tuple(fc.nat(), fc.nat())), (all, numbers) => {
      const pairs = numbers.map((pair) => pair.map((index) => index % all.length));
      expect(sumBy(mergeChains(all, pairs), ({ count }) => count)).toBe(all.length);
      const chain = all.slice(1).map((_, index) => [index + 1, index]);
      expect(mergeChains(all, chain)).toMatchObject([{ box: enclose(all.map((item) => item.box)) }]);
    }),
  );
});

test("the rules give every region once, and start in the first category present", () => {
  fc.assert(
    fc.property(regions, (all) => {
      const ordered = orderByRules(all);
      expect([ordered.length, new Set(ordered)]).toEqual([all.length, new Set(all)]);
      expect(ordered[0].category).toBe(CATEGORIES.find((name) => all.some(({ category }) => category === name)));
    }),
  );
});

test("a person is followed by clothes, body parts, what they touch, then what is nearest", () => {
  const wanted = [
    { category: "people", box: [0, 0, 0.4, 1] },
    { category: "clothing", box: [0, 0.3, 0.4, 0.7] },
    { category: "clothing", box: [0.1, 0, 0.3, 0.1] },
    { category: "bodyparts", box: [0, 0, 0.4, 0.5] },
    { category: "other", box: [0.3, 0.4, 0.5, 0.6] },
    { category: "other", box: [0.5, 0.5, 0.6, 0.6] },
    { category: "animals", box: [0.7, 0, 1, 1] },
  ];
  expect(orderByRules(wanted.toReversed())).toEqual(wanted);
});

test("branches see their shared past and themselves, never each other", () => {
  const rows = (count) => Array.from({ length: count }, () => ({ embedded: Float32Array.of(0) }));
  const { feeds } = layOut(
    [
      { after: [0], rows: rows(2) },
      { after: [0, 1], rows: rows(1) },
    ],
    2,
  );
  expect([...feeds.mask.data].map((bias) => Number(bias === 0))).toEqual([1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1, 0, 0, 1]);
  expect([...feeds.positions.data]).toEqual([1, 2, 2]);
});
