/** A pie's shares, each with the words beside it. */
import { difference, minBy, sumBy } from "es-toolkit";
import { centre, gaps } from "../../image/geometry.ts";
import { figuresIn, follows, heightOf, runsOf, together, type Printed } from "./print.ts";
import type { Table } from "./table.ts";

/** In percentage points, for rounding. */
const SLACK = 2;
/** In heights of a line. */
const LINE_GAP = 0.7;

export function pieTable(words: Printed[]): Table | undefined {
  const shares = figuresIn(words).filter(({ text, value }) => text.endsWith("%") && value < 100);
  if (shares.length < 2 || Math.abs(sumBy(shares, ({ value }) => value) - 100) > SLACK) return undefined;
  const runs = runsOf(
    difference(
      words,
      shares.flatMap((share) => share.words),
    ),
  );
  const labels = new Map<Printed, Printed[]>(shares.map((share) => [share, [share]]));
  // A label grows line by line from its figure, so that each line goes to the nearest.
  for (let free = runs, before = Infinity; free.length < before;) {
    before = free.length;
    const placed = free.flatMap((run) => {
      const touching = [...labels.values()].filter((parts) => parts.some((part) => adjoins(part, run)));
      const parts = minBy(touching, ([share]) => Math.hypot(...gaps(share.box, run.box)));
      return parts ? { run, parts } : [];
    });
    for (const { run, parts } of placed) parts.push(run);
    free = free.filter((run) => !placed.some((other) => other.run === run));
  }
  const cells = shares
    .toSorted((a, b) => b.value - a.value)
    .map((share, group) => {
      const own = runs.filter((run) => labels.get(share)!.includes(run));
      const label = own.length ? together(own).text.replace(/[\s:]+$/, "") : undefined;
      return { group, label, size: share.value, figure: share };
    });
  return { form: "pie", cells };
}

function adjoins(a: Printed, b: Printed): boolean {
  const [across, down] = gaps(a.box, b.box);
  const stacked = Math.abs(centre(a.box)[1] - centre(b.box)[1]) > heightOf(a) / 2;
  return stacked ? !across && down < LINE_GAP * heightOf(a) : follows(a, b) || follows(b, a);
}
