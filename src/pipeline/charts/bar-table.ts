/** Joins a chart's bars to the figures, labels and legend that are printed by them. */
import { compact, maxBy, median, minBy, uniq } from "es-toolkit";
import { colourGap, colourOf } from "../../image/colours.ts";
import { area, centre, enclose, gaps, overlap, type Box } from "../../image/geometry.ts";
import type { Picture } from "../../image/picture.ts";
import { barsOf, lengthOf, lying, SAME_COLOUR, thicknessOf, type Bars } from "./bars.ts";
import { closeReading, type LookAt } from "./close-reading.ts";
import { figureSpots } from "./figure-spots.ts";
import { figuresIn, heightOf, runsOf, together, type Figure, type Printed } from "./print.ts";
import { flatShapes, type Shape } from "./shapes.ts";
import type { Table } from "./table.ts";

/** A bar's length may be off by so many pixels, and by this share. */
const SLACK = { pixels: 3.5, share: 0.02 };
/** In heights of a line: how far a figure lies from its bar, a name from its swatch, and a line from the last. */
const REACH = { figure: 1.8, name: 1.5, line: 0.9 };

const TRAILING_PLACES = 6;
/** In pixels. OCR loses the decimal points of smaller figures. */
const LEGIBLE = 10;

export async function barTable(picture: Picture, words: Printed[], lookAt: LookAt): Promise<Table | undefined> {
  const shapes = flatShapes(picture);
  const found = barsOf(shapes);
  if (!found) return undefined;
  const places = withEmptyBars(found);
  // Past the last bar lie the axis and the source, so a free place counts only while the labels go on.
  const labelled = labelsOf(places, runsOf(words));
  const isBar = (_: Shape[], index: number): boolean => {
    const since = places.groups.findLastIndex(([{ box }], at) => at <= index && lengthOf(box));
    return labelled.slice(since + 1, index + 1).every(Boolean);
  };
  const bars = { ...places, groups: places.groups.filter(isBar) };
  const legible = figuresIn(words).filter((figure) => heightOf(figure) >= LEGIBLE);
  let figures = figuresOf(bars, legible);
  if (found.groups.flat().some((bar) => !figures.has(bar))) {
    const closer = await closeReading(picture, figureSpots(picture, bars), words, lookAt);
    figures = figuresOf(bars, [
      ...closer,
      ...legible.filter(({ box }) => !closer.some((other) => overlap(box, other.box))),
    ]);
  }
  if (contradictsAxis(bars, figures, figuresIn(words))) figures.clear();
  const groups = bars.groups.filter((group) => group.some((bar) => lengthOf(bar.box) || figures.has(bar)));
  const runs = runsOf(
    words.filter((word) => ![...figures.values()].some(({ box }) => overlap(box, word.box) > area(word.box) / 2)),
  );
  const labels = labelsOf({ ...bars, groups }, runs);
  if (!figures.size && compact(labels).length < groups.length) return undefined;
  const hasSeries = groups.some((group) => group.length > 1);
  const cells = groups.flatMap((own, group) =>
    own.map((bar) => ({
      group,
      label: labels[group],
      series: hasSeries ? seriesOf(bar, { ...bars, groups }, shapes, runs) : undefined,
      colour: lengthOf(bar.box) ? colourOf(bar.rgb) : undefined,
      size: lengthOf(bar.box),
      figure: figures.get(bar),
    })),
  );
  return { form: bars.upright ? "upright" : "lying", cells };
}

const boxOf = (shapes: { box: Box }[]): Box => enclose(shapes.map(({ box }) => box));

/** A bar too short to see still has its place and its figure, so each free place gets one of no length. */
function withEmptyBars({ upright, groups }: Bars): Bars {
  if (groups.some((group) => group.length > 1)) return { upright, groups };
  const bars = groups.flat();
  const pitch = Math.min(...bars.slice(1).map(({ box }, index) => box[1] - bars[index].box[1]));
  const places = bars.flatMap((bar, index) => {
    const count = Math.round(((bars[index + 1]?.box[1] ?? bar.box[1] + TRAILING_PLACES * pitch) - bar.box[1]) / pitch);
    const [start, top, , bottom] = bar.box;
    const empty = (step: number): Shape => ({ ...bar, box: [start, top + step * pitch, start, bottom + step * pitch] });
    return Array.from({ length: Math.max(1, count) }, (_, step) => (step ? empty(step) : bar));
  });
  return { upright, groups: places.map((bar) => [bar]) };
}

/** Of the figures on or by each bar, the one that is to the scale that most bars agree on. */
function figuresOf({ upright, groups }: Bars, figures: Figure[]): Map<Shape, Figure> {
  const bars = groups.flat();
  const pairs = bars.flatMap((bar) =>
    figures.flatMap((figure) => {
      const box = lying(figure.box, upright);
      const [, middle] = centre(box);
      const host = bars.find((other) => overlap(other.box, box) > area(box) / 2);
      const near =
        middle > bar.box[1] && middle < bar.box[3] && gaps(box, bar.box)[0] < REACH.figure * heightOf(figure);
      return near && (host ?? bar) === bar && (lengthOf(bar.box) || box[0] > bar.box[0]) ? { bar, figure } : [];
    }),
  );
  const fitting = (scale: number): typeof pairs =>
    pairs.filter(({ bar: { box }, figure }) => {
      return Math.abs(Math.abs(figure.value) * scale - lengthOf(box)) <= SLACK.pixels + SLACK.share * lengthOf(box);
    });
  const scales = pairs.flatMap(({ bar, figure }) =>
    lengthOf(bar.box) && figure.value ? lengthOf(bar.box) / Math.abs(figure.value) : [],
  );
  const seen = (own: typeof pairs): number => uniq(own.map(({ bar }) => bar).filter(({ box }) => lengthOf(box))).length;
  const best = maxBy(scales.map(fitting), seen) ?? [];
  const clear = best.filter(({ bar, figure }) =>
    best.every((other) => other.bar !== bar || other.figure.value === figure.value),
  );
  return new Map(seen(best) >= Math.max(2, seen(pairs) / 2) ? clear.map(({ bar, figure }) => [bar, figure]) : []);
}

/** A decimal point that is lost or added in every figure keeps them to scale with each other, and only the axis shows it. */
function contradictsAxis({ upright, groups }: Bars, figures: Map<Shape, Figure>, printed: Figure[]): boolean {
  const plot = boxOf(groups.flat().filter(({ box }) => lengthOf(box)));
  const scale = median(
    [...figures].flatMap(([{ box }, { value }]) => (value && lengthOf(box) ? lengthOf(box) / value : [])),
  );
  const ticks = printed.flatMap(({ box, value }) => {
    const [along, across] = centre(lying(box, upright));
    const beside = upright ? plot[1] - across : across - plot[3];
    return value > 0 && beside > 0 && along > plot[0] ? (along - plot[0]) / value / scale : [];
  });
  return (
    ticks.filter((ratio) => Math.abs(Math.abs(Math.log10(ratio)) - 1) < 0.05).length > Math.max(1, ticks.length / 2)
  );
}

/** The lines before the bars' foot, each with the group that it is nearest to. */
function labelsOf({ upright, groups }: Bars, runs: Printed[]): (string | undefined)[] {
  const boxes = groups.map(boxOf);
  const middles = boxes.map((box) => centre(box)[1]);
  const pitch = median(middles.slice(1).map((middle, index) => middle - middles[index]));
  const reach = (box: Box): number => (groups.length > 1 ? Math.max(pitch, thicknessOf(box)) : thicknessOf(box)) / 2;
  const placed = runs.flatMap((run) => {
    const box = lying(run.box, upright);
    const away = (own: Box): number => Math.abs(centre(own)[1] - centre(box)[1]);
    const nearest = minBy(boxes, away)!;
    const fits = upright ? thicknessOf(box) <= 2.1 * reach(nearest) : thicknessOf(box) < 2 * lengthOf(box);
    return box[2] <= nearest[0] + 2 && away(nearest) < reach(nearest) && fits ? { run, nearest } : [];
  });
  return boxes.map((box) => {
    const own = placed.filter(({ nearest }) => nearest === box).map(({ run }) => run);
    const first = maxBy(own, (run) => lying(run.box, upright)[2]);
    if (!first || (upright && box[0] - lying(first.box, upright)[2] > 3 * heightOf(first))) return undefined;
    // An axis's title and the legend lie further off than a label's next line.
    const lines = [first];
    for (const run of [...own, ...own.toReversed()]) {
      const [across, down] = gaps(boxOf(lines), run.box);
      if (!lines.includes(run) && !across && down < REACH.line * heightOf(first)) lines.push(run);
    }
    return together(own.filter((run) => lines.includes(run))).text;
  });
}

/** The words after a swatch of the bar's colour, or else those that head its column. */
function seriesOf(bar: Shape, { upright, groups }: Bars, shapes: Shape[], runs: Printed[]): string | undefined {
  const plot = boxOf(groups.flat());
  const names = shapes
    .filter(({ rgb, box }) => colourGap(rgb, bar.rgb) <= SAME_COLOUR && !overlap(lying(box, upright), plot))
    .flatMap(({ box }) =>
      runs.filter((run) => {
        const [[, middle], space] = [centre(box), run.box[0] - box[2]];
        const isSwatch = thicknessOf(box) > 0.4 * heightOf(run) && lengthOf(box) > 0.4 * heightOf(run);
        return (
          isSwatch && middle > run.box[1] && middle < run.box[3] && space > 0 && space < REACH.name * heightOf(run)
        );
      }),
    );
  if (names.length || upright) return uniq(names).length === 1 ? names[0].text : undefined;
  const [row] = groups;
  const above = runs.filter(({ box }) => box[3] <= plot[1] + 2 && box[0] > plot[0] - (box[2] - box[0]));
  const lowest = above.filter((run) => plot[1] - run.box[3] < 2 * heightOf(run)).sort((a, b) => a.box[0] - b.box[0]);
  const foot = lowest[row.findIndex(({ rgb }) => colourGap(rgb, bar.rgb) <= SAME_COLOUR / 2)];
  if (!foot || lowest.length !== row.length) return undefined;
  const lines = [foot];
  for (const run of above.toReversed()) {
    const [across, down] = gaps(lines[0].box, run.box);
    const isOwn = lowest.filter(({ box }) => !gaps(box, run.box)[0]).length === 1;
    if (run !== foot && isOwn && !across && down < REACH.line * heightOf(foot)) lines.unshift(run);
  }
  return together(lines).text;
}
