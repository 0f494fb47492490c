/** Puts lines in reading order: panel by panel, column by column, and tables row by row. */
import { maxBy, median, sortBy } from "es-toolkit";
import { centre, enclose, shared, type Box } from "../../image/geometry.ts";
import { heightOf, widthOf } from "./grey.ts";
import type { IsRuled } from "./rules.ts";

export interface Placed {
  box: Box;
}

/** Rows of cells. Outside a table, a row is mostly one line. */
export type Block<Item> = Item[][];

export interface Setting {
  isRuled: IsRuled;
  rightToLeft: boolean;
}

/** In heights of a line. */
const PARAGRAPH = { gap: 1.4, sameHeight: 1.7 };
/** A table's cells are short and set apart. Prose runs on, and speech bubbles are set tight. */
const TABLE = { cellWidth: 7.5, rowGap: 0.35, fullRows: 0.6 };

const boxOf = (items: Placed[]): Box => enclose(items.map(({ box }) => box));
const typicalHeight = (items: Placed[]): number => median(items.map(({ box }) => heightOf(box)));

export function layOut<Item extends Placed>(lines: Item[], setting: Setting): Block<Item>[] {
  if (lines.length < 2) return lines.map((line) => [[line]]);
  const inTurn = (parts: Item[][]): Block<Item>[] => parts.flatMap((part) => layOut(part, setting));
  const across = (parts: Item[][]): Item[][] => (setting.rightToLeft ? parts.toReversed() : parts);
  const [rows, columns] = [split(lines, 1), split(lines, 0)];
  const asRows = (): Block<Item> => rowsOf(lines).map((row) => across(row.map((cell) => [cell])).flat());
  if (isTable(lines, columns) && (rowsOf(lines).length > 2 || atRules(columns, 0, setting.isRuled).length < 2))
    return [asRows()];

  const tiers = atRules(rows, 1, setting.isRuled);
  if (tiers.length > 1) return inTurn(tiers);
  if (rowsOf(lines).length === 1) return [asRows()];
  const panels = atRules(columns, 0, setting.isRuled);
  if (panels.length > 1) return inTurn(across(panels));

  const paragraphs = paragraphsOf(lines);
  const bands = withColumnsWhole(split(paragraphs, 1).map((band) => band.flatMap(({ lines }) => lines)));
  if (bands.length > 1) return inTurn(bands);
  if (columns.length > 1) return inTurn(across(columns));
  if (paragraphs.length > 1) return inTurn(sortBy(paragraphs, [({ box }) => box[1]]).map(({ lines }) => lines));
  // A heading or a footnote may span the columns of a table, or of prose.
  const sections = bySideBySide(rowsOf(lines));
  return sections.length > 1 && sections.some((section) => section.length > 3 && split(section, 0).length > 1)
    ? inTurn(sections)
    : [asRows()];
}

/** Parts them wherever a straight cut across `axis` touches none. Lines may overlap a little. */
function split<Item extends Placed>(items: Item[], axis: 0 | 1): Item[][] {
  const parts: Item[][] = [];
  let end = -Infinity;
  for (const item of sortBy(items, [({ box }) => box[axis]])) {
    if (item.box[axis] >= end) parts.push([]);
    parts.at(-1)!.push(item);
    end = Math.max(end, item.box[axis + 2]);
  }
  return parts;
}

/** Joins neighbours again, wherever `belong` says so. */
function rejoined<Item>(parts: Item[][], belong: (before: Item[], next: Item[], index: number) => boolean): Item[][] {
  const joined: Item[][] = [];
  parts.forEach((part, index) => {
    if (index && belong(joined.at(-1)!, part, index)) joined.at(-1)!.push(...part);
    else joined.push([...part]);
  });
  return joined;
}

function atRules<Item extends Placed>(parts: Item[][], axis: 0 | 1, isRuled: IsRuled): Item[][] {
  const whole = boxOf(parts.flat());
  return rejoined(
    parts,
    (before, next) =>
      !isRuled(whole.with(axis, boxOf(before)[axis + 2]).with(axis + 2, boxOf(next)[axis]) as Box, axis),
  );
}

const sideBySide = (a: Box, b: Box): boolean => shared(a, b, 1) > 0.5 * Math.min(heightOf(a), heightOf(b));

/** Each from left to right. */
function rowsOf<Item extends Placed>(lines: Item[]): Item[][] {
  const downwards = sortBy(lines, [({ box }) => centre(box)[1]]).map((line) => [line]);
  return rejoined(downwards, (row, [next]) => row.every(({ box }) => sideBySide(box, next.box))).map((row) =>
    sortBy(row, [({ box }) => box[0]]),
  );
}

const bySideBySide = <Item>(rows: Item[][]): Item[][] =>
  rejoined(rows, (_, row, index) => row.length > 1 === rows[index - 1].length > 1);

function isTable(lines: Placed[], columns: Placed[][]): boolean {
  const rows = rowsOf(lines);
  if (columns.length < 2 || rows.length < 2) return false;
  const height = typicalHeight(lines);
  const gaps = rows.slice(1).map((row, index) => boxOf(row)[1] - boxOf(rows[index])[3]);
  return (
    rows.filter((row) => row.length > 1 && row.length >= columns.length - 1).length >=
      Math.max(2, TABLE.fullRows * rows.length) &&
    median(gaps) >= (rows.length > 2 ? 1 : 2) * TABLE.rowGap * height &&
    !columns.every(isProse)
  );
}

const isProse = (column: Placed[]): boolean =>
  column.length > 1 && median(column.map(({ box }) => widthOf(box))) > TABLE.cellWidth * typicalHeight(column);

function paragraphsOf<Item extends Placed>(lines: Item[]): (Placed & { lines: Item[] })[] {
  let paragraphs: Item[][] = [];
  for (const line of sortBy(lines, [({ box }) => box[1]])) {
    const isAbove = ({ box }: Item): boolean => {
      const [low, high] = [Math.min, Math.max].map((pick) => pick(heightOf(box), heightOf(line.box)));
      return (
        high < PARAGRAPH.sameHeight * low &&
        -shared(box, line.box, 1) < PARAGRAPH.gap * high &&
        shared(box, line.box, 0) > 0.3 * Math.min(widthOf(box), widthOf(line.box))
      );
    };
    const above = paragraphs.filter((paragraph) => paragraph.some(isAbove));
    paragraphs = [...paragraphs.filter((paragraph) => !above.includes(paragraph)), [...above.flat(), line]];
  }
  return paragraphs.map((lines) => ({ box: boxOf(lines), lines }));
}

/** Bands that share their columns stay together: those of prose, and the rows of a table. */
function withColumnsWhole<Item extends Placed>(bands: Item[][]): Item[][] {
  return rejoined(bands, (before, next) => {
    const [own, joint] = [split(before, 0), split([...before, ...next], 0)];
    if (own.length < 2 || joint.length < 2) return false;
    const inColumns = split(next, 0).length > 1;
    return (
      (joint.every(isProse) && (inColumns || isProse(maxBy(own, ({ length }) => length)!))) ||
      (inColumns && isTable([...before, ...next], joint))
    );
  });
}
