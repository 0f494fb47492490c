/** Square grids of scores, row by row. */
import { maxBy, memoize, range, sumBy } from "es-toolkit";
import { cells, enclose, type Box } from "../../image/geometry.ts";

/** Shares of the map's peak: a blob starts at the first and spreads down to the second. */
const [SEED, EDGE] = [0.75, 0.45];

/** The cells around one, itself included, with how many steps away each is. */
function around(cell: number, side: number): { cell: number; steps: number }[] {
  const [column, row] = [cell % side, Math.floor(cell / side)];
  const within = (centre: number): number[] => [centre - 1, centre, centre + 1].filter((at) => at >= 0 && at < side);
  return within(row).flatMap((y) =>
    within(column).map((x) => ({ cell: y * side + x, steps: Math.abs(x - column) + Math.abs(y - row) })),
  );
}

const neighbourhoods = memoize((size: number) => range(size).map((cell) => around(cell, Math.sqrt(size))));

/** Blurs a map, and scales its peak to 1. */
export function smoothed(heat: number[]): number[] {
  const blurred = neighbourhoods(heat.length).map(
    (near) => sumBy(near, ({ cell, steps }) => heat[cell] / 2 ** steps) / sumBy(near, ({ steps }) => 1 / 2 ** steps),
  );
  const peak = Math.max(...blurred);
  return blurred.map((value) => value / peak);
}

/** The connected hot areas of a smoothed map. */
export function blobsOf(heat: number[]): { box: Box; peak: number }[] {
  const grid = cells(Math.sqrt(heat.length));
  const taken = new Set<number>();
  return heat.flatMap((value, seed) => {
    if (value < SEED || taken.has(seed)) return [];
    const blob = new Set([seed]);
    for (const member of blob) {
      taken.add(member);
      for (const { cell, steps } of neighbourhoods(heat.length)[member])
        if (steps === 1 && heat[cell] >= EDGE) blob.add(cell);
    }
    return { box: enclose([...blob].map((cell) => grid[cell])), peak: maxBy([...blob], (cell) => heat[cell])! };
  });
}
