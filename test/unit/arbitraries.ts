import * as fc from "fast-check";

fc.configureGlobal({ seed: 1, numRuns: 60 });

const span = fc
  .tuple(fc.integer({ min: 0, max: 80 }), fc.integer({ min: 10, max: 100 }))
  .map(([from, size]) => [from / 100, Math.min(100, from + size) / 100]);
export const box = fc.tuple(span, span).map(([[x1, x2], [y1, y2]]) => [x1, y1, x2, y2]);
