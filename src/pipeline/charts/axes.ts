/** A chart's axes: figures in a row or a column, whose values grow in step with their places. */
import { maxBy, sortBy } from "es-toolkit";
import { centre } from "../../image/geometry.ts";
import { figuresIn, type Figure, type Printed } from "./print.ts";

const LEAST_TICKS = 3;
/** In pixels. */
const SLACK = { line: 4, place: 6 };

/** The first and last tick that were read on each. */
export function axesOf(words: Printed[]): Partial<Record<"horizontal" | "vertical", [string, string]>> {
  // "05" has lost its decimal point, and "30.000" may have had a comma.
  const figures = figuresIn(words).filter(({ text }) => !/^0\d|\.000$/.test(text));
  const ends = (ticks: Figure[]): [string, string] | undefined =>
    ticks.length >= LEAST_TICKS ? [ticks[0].text, ticks.at(-1)!.text] : undefined;
  const middle =
    (axis: number) =>
    ({ box }: Figure): number =>
      centre(box)[axis];
  return {
    horizontal: ends(ticksOf(figures, middle(1), middle(0))),
    vertical: ends(
      ticksOf(
        figures,
        ({ box }) => box[2],
        (figure) => -middle(1)(figure),
      ),
    ),
  };
}

function ticksOf(figures: Figure[], lineOf: (figure: Figure) => number, placeOf: (figure: Figure) => number): Figure[] {
  const candidates = figures.flatMap((first) => {
    const inLine = sortBy(
      figures.filter((other) => Math.abs(lineOf(other) - lineOf(first)) <= SLACK.line),
      [placeOf],
    );
    return inLine
      .filter((last) => last.value > first.value && placeOf(last) > placeOf(first))
      .map((last) => {
        const scale = (placeOf(last) - placeOf(first)) / (last.value - first.value);
        const ticks = inLine.filter(
          (tick) => Math.abs(placeOf(first) + (tick.value - first.value) * scale - placeOf(tick)) <= SLACK.place,
        );
        return ticks.length > inLine.length / 2 ? ticks : [];
      });
  });
  return maxBy(candidates, ({ length }) => length) ?? [];
}
