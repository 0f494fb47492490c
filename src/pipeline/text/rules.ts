/** Frames, rules and the edges of cards, which part text more firmly than empty space does. */
import type { Box } from "../../image/geometry.ts";
import type { Grey } from "./grey.ts";

/** Whether a straight edge runs along this gap, from end to end. `axis` is the one that it cuts: 0 for an upright edge. */
export type IsRuled = (gap: Box, axis: 0 | 1) => boolean;

const STEP = 7;
const SHARE = 0.8;
const POINTS = 48;

export function rulesOn({ width, height, data }: Grey): IsRuled {
  const shade = (x: number, y: number): number =>
    data[Math.max(0, Math.min(height - 1, Math.round(y))) * width + Math.max(0, Math.min(width - 1, Math.round(x)))];
  return (gap, axis) => {
    const [from, length] = [gap[1 - axis], gap[3 - axis] - gap[1 - axis]];
    for (let at = gap[axis] + 5; at < gap[axis + 2] - 5; at++) {
      let edges = 0;
      for (let point = 0; point < POINTS; point++) {
        const along = from + ((point + 0.5) * length) / POINTS;
        const [before, on, after] = [at - 3, at, at + 3].map((across) =>
          axis ? shade(along, across) : shade(across, along),
        );
        if (Math.max(before, on, after) - Math.min(before, on, after) >= STEP) edges++;
        else if (point - edges > (1 - SHARE) * POINTS) break;
      }
      if (edges >= SHARE * POINTS) return true;
    }
    return false;
  };
}
