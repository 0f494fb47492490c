/** Which cells of a chart's table a question speaks of. */
import { compact, maxBy, sortBy, uniq } from "es-toolkit";
import { coloursIn, numberOf, stemsOf } from "../../english/words.ts";
import type { Cell, Table } from "./table.ts";

export interface Selection {
  cells: Cell[];
  /** Whether the question picked them out by a label, a series or a figure. */
  named: boolean;
  /** The question without the chart's own words, which would otherwise be taken for its terms. */
  rest: string;
}

const COUNT = String.raw`(?:two|three|four|five|[2-9])`;
const ORDINALS = ["first|1st", "second|2nd", "third|3rd", "fourth|4th", "fifth|5th"];
const ENDS = {
  most: "largest|highest|longest|biggest|tallest|greatest|maximum|max|most|major(?:ity)?|peak|higher|larger|more",
  least: "smallest|lowest|shortest|tiniest|minimum|min|least|fewest|lower|smaller|less(?:er)?|fewer",
  first: "first|1st|top(?:most)?|upper(?:most)?|leftmost",
  last: "last|bottom(?:most)?|lowermost|rightmost",
  middle: "middle",
};
const PICK = new RegExp(
  String.raw`\b(?:(${ORDINALS.slice(1).join("|")}) |(${COUNT}) )?(?:${Object.values(ENDS)
    .map((words) => `(${words})`)
    .join("|")})\b(?! than)(?: (${COUNT})\b)?`,
  "g",
);

/** Those under the labels, series and colours that it names. Nothing where it names one that the table lacks. */
export function selected(question: string, { cells }: Table): Selection | undefined {
  let rest = question;
  const namedBy = (key: "label" | "series"): string[] => {
    const names = mentioned(rest, uniq(compact(cells.map((cell) => cell[key]))));
    const own = new Set(names.flatMap(stemsOf));
    rest = rest.replace(/[\p{L}\p{N}]+/gu, (word) => (own.has(stemsOf(word)[0]) ? "_" : word));
    return names;
  };
  const [labels, series] = [namedBy("label"), namedBy("series")];
  const colours = coloursIn(rest);
  const chosen = cells.filter(
    (cell) =>
      (!labels.length || labels.includes(cell.label!)) &&
      (!series.length || series.includes(cell.series!)) &&
      (!colours.length || colours.includes(cell.colour!)),
  );
  // "Dark blue" and "light blue" have one name here.
  const shades = uniq(
    chosen.map((cell) => cell.colour && cells.filter(({ group }) => group === cell.group).indexOf(cell)),
  );
  const isVague = colours.length > 0 && !series.length && shades.length > colours.length;
  const named = labels.length + series.length + colours.length > 0;
  return chosen.length && !isVague ? { cells: chosen, named, rest: rest.toLowerCase() } : undefined;
}

/** A name counts if all of it is there, or all that sets it apart from the others. Of nested names, the longest. */
function mentioned(question: string, names: string[]): string[] {
  const said = new Set(stemsOf(question));
  const isSaid = (name: string): boolean => {
    const stems = stemsOf(name);
    const own = stems.filter((stem) => !names.some((other) => other !== name && stemsOf(other).includes(stem)));
    const heard = (among: string[]): number => among.filter((stem) => said.has(stem)).length;
    return stems.length > 0 && (heard(stems) === stems.length || (heard(own) > 0 && heard(stems) > stems.length / 2));
  };
  const found = names.filter(isSaid);
  const within = (a: string, b: string): boolean => stemsOf(a).every((stem) => stemsOf(b).includes(stem));
  return found.filter((name) => !found.some((other) => other !== name && within(name, other)));
}

/** What each of "the second largest", "the last two" and the like picks from the cells, in the order asked. */
export function picks(rest: string, cells: Cell[]): Cell[][] {
  return [...rest.matchAll(PICK)].map(([, ordinal, before, most, least, first, last, , after]) => {
    const count = numberOf(before ?? after ?? "1")!;
    const skipped = ordinal ? ORDINALS.findIndex((words) => words.split("|").includes(ordinal)) : 0;
    const ranked = most || least ? sortBy(cells, [(cell) => rankOf(cell, cells)]) : cells;
    const middle = (cells.length - count) / 2;
    if (!(most ?? least ?? first ?? last)) return Number.isInteger(middle) ? cells.slice(middle, middle + count) : [];
    // Among stacked or paired bars, a place says too little.
    if ((first ?? last) && uniq(cells.map(({ group }) => group)).length < cells.length) return [];
    const order = most || last ? ranked.toReversed() : ranked;
    return isClear(order, skipped + count) || !(most ?? least) ? order.slice(skipped, skipped + count) : [];
  });
}

const rankOf = (cell: Cell, all: Cell[]): number =>
  all.every(({ figure }) => figure) ? cell.figure!.value : cell.size;

/** Without their figures, two bars within a few pixels cannot be ranked. */
function isClear(order: Cell[], count: number): boolean {
  const [inside, outside] = [order[count - 1], order[count]];
  if (!inside || !outside) return Boolean(inside);
  return (
    Boolean(inside.figure && outside.figure) ||
    Math.abs(inside.size - outside.size) > 0.01 * maxBy(order, ({ size }) => size)!.size
  );
}
