/** Answers a question from a chart's table. An answer names the cells that it used, so a reader hears how it was understood. */
import { compact, countBy, mean, median, round, sum, uniq, upperFirst } from "es-toolkit";
import { listed } from "../../english/grammar.ts";
import { fixedPhrase, type PhraseKey } from "../../english/phrases.ts";
import { isYesOrNoQuestion } from "../../english/questions.ts";
import { picks, selected } from "./selection.ts";
import type { Cell, Table } from "./table.ts";

interface Operation {
  asked: RegExp;
  phrase: PhraseKey;
  /** Where it takes exactly so many. */
  operands?: number;
  of(values: number[]): number;
}

const OPERATIONS: Operation[] = [
  { asked: /\b(average|mean)\b/, phrase: "chartAverage", of: mean },
  { asked: /\bmedian\b/, phrase: "chartMedian", of: median },
  {
    asked: /\b(difference|gap|minus|how (many|much) (more|less|fewer))\b/,
    phrase: "chartDifference",
    operands: 2,
    of: ([a, b]) => Math.abs(a - b),
  },
  { asked: /\b(sum|add|total|combined|together)\b/, phrase: "chartSum", of: sum },
];
/** Reasoning that a table's cells do not settle in one step. */
const BEYOND =
  /\b(ratio|multipl\w+|product of|divide\w*|times|mode|except|not|same|equal|increase\w*|decrease\w*|change\w*|trend|above|below|over \d|under \d|than \d|both|appear\w*)\b|\d/;
const WANTS = {
  colour: /\b(what|which)('s| is)? (the )?colou?r\b/,
  count: /\bhow many (\w+ )?(bars|segments|sectors|slices|categories)\b/,
  label: /\b(which|who|where|when|name|represents?|what (?!is|was|are|were|value|percent|share)\w+)\b/,
  figure:
    /\b(how (many|much)|(what|which)('s| is| was)?( the)? (\w+ ){0,2}(value|percent\w*|share|number|amount|figure)|what (value|percent\w*|share))\b/,
};

const COMPARISON =
  /^(?:is|are|was|were) (.+?) (?:(greater|larger|bigger|higher|longer|more)|less|smaller|lower|shorter|fewer) th[ae]n (.+?)\W*$/i;
const THRESHOLD =
  /^how many .*?\b(?:(above|over|(?:more|greater|higher) th[ae]n)|below|under|(?:less|lower) th[ae]n) (\d+(?:\.\d+)?)%?\W*$/i;

interface Finding {
  text: string;
  value?: number;
}

export function lookUp(question: string, table: Table): string | undefined {
  if (isYesOrNoQuestion(question)) return compared(question, table);
  const asked = figureAskedAbout(question, table);
  return asked ? named(asked) : THRESHOLD.test(question) ? counted(question, table) : found(question, table)?.text;
}

function compared(question: string, table: Table): string | undefined {
  const [, left, greater, right] = COMPARISON.exec(question) ?? [];
  if (!left) return undefined;
  const [a, b] = [left, right].map((side): Finding | undefined =>
    /^\d+(\.\d+)?%?$/.test(side) ? { text: "", value: parseFloat(side) } : found(`What is the value of ${side}`, table),
  );
  if (a?.value === undefined || b?.value === undefined) return undefined;
  const verdict = fixedPhrase((greater ? a.value > b.value : a.value < b.value) ? "answerYes" : "answerNo");
  return compact([verdict, a.text, b.text]).join(" ");
}

function counted(question: string, table: Table): string | undefined {
  const [, above, limit] = THRESHOLD.exec(question)!;
  const { cells } = table;
  if (!isWhole(table) || !cells.every(({ figure }) => figure) || selected(question, table)?.named) return undefined;
  if (!/\bbars\b/.test(question) && cells.length > uniq(cells.map(({ group }) => group)).length) return undefined;
  return `${cells.filter(({ figure }) => (above ? figure!.value > Number(limit) : figure!.value < Number(limit))).length}.`;
}

/** Where one label has fewer bars than another, some were too small to find. */
const isWhole = ({ cells }: Table): boolean => uniq(Object.values(countBy(cells, ({ group }) => group))).length === 1;

function found(question: string, table: Table): Finding | undefined {
  const selection = selected(question, table);
  if (!selection) return undefined;
  // A year that is no label only repeats the chart's subject, unless the labels are years.
  const hasYears = table.cells.some(({ label = "", series = "" }) => /\b(19|20)\d\d\b/.test(`${label} ${series}`));
  const rest = hasYears ? selection.rest : selection.rest.replace(/\b(19|20)\d\d\b/g, "");
  if (BEYOND.test(rest.replace(/\b\d(st|nd|rd|th)\b|\b[2-9](?= \w+est)|(?<=est )[2-9]\b/g, ""))) return undefined;
  const operations = OPERATIONS.filter(({ asked }) => asked.test(rest));
  const picked = picks(
    operations.reduce((words, { asked }) => words.replace(asked, ""), rest),
    selection.cells,
  );
  const isSingled = picked.length > 0 || selection.named;
  const cells = picked.length ? picked.flat() : selection.cells;
  const needsAll = picked.length > 0 || cells.length > 1;
  if (operations.length > 1 || picked.some((own) => !own.length) || (needsAll && !isWhole(table))) return undefined;

  if (WANTS.count.test(rest)) return isSingled ? undefined : { text: `${cells.length}.` };
  if (operations.length) {
    const isOfAll = /\ball\b/.test(rest);
    return /\b(which|when|who)\b/.test(rest) || !(isSingled || isOfAll) ? undefined : computed(operations[0], cells);
  }
  if (!isSingled) return undefined;
  const [colour, ...others] = uniq(cells.map((cell) => cell.colour));
  if (WANTS.colour.test(rest)) return colour && !others.length ? { text: `${upperFirst(colour)}.` } : undefined;
  if (cells.length > 1) return undefined;
  const [cell] = cells;
  const wantsLabel = !WANTS.figure.test(rest) && (WANTS.label.test(rest) || picked.length > 0);
  if (!wantsLabel) return cell.figure && { text: figureOf(cell), value: cell.figure.value };
  // Without its series, a bar among several has only half a name.
  const isNamed = cell.series ?? table.cells.filter(({ group }) => group === cell.group).length === 1;
  const text = isNamed && (picked.length || !rest.includes("_")) && named(cell);
  return text ? { text } : undefined;
}

const figureOf = (cell: Cell): string =>
  nameOf(cell) ? fixedPhrase("chartFigureFor", cell.figure!.text, nameOf(cell)) : `${cell.figure!.text}.`;

const nameOf = ({ label, series }: Cell): string => compact([label, series]).join(", ");

const named = (cell: Cell): string | undefined =>
  cell.label && (cell.figure ? fixedPhrase("chartNameAt", nameOf(cell), cell.figure.text) : `${nameOf(cell)}.`);

/** "Which sector has 5.52%?" */
function figureAskedAbout(question: string, { cells }: Table): Cell | undefined {
  const numbers = question.match(/\d+(\.\d+)?/g) ?? [];
  const matches = cells.filter(({ figure }) => figure?.value === Number(numbers[0]));
  const isPlain = numbers.length === 1 && !/\b(than|above|below|over|under|how many)\b/i.test(question);
  return isPlain && matches.length === 1 && WANTS.label.test(question.toLowerCase()) ? matches[0] : undefined;
}

function computed({ phrase, operands, of }: Operation, cells: Cell[]): Finding | undefined {
  const figures = compact(cells.map(({ figure }) => figure));
  if (figures.length < Math.max(2, cells.length) || figures.length !== (operands ?? figures.length)) return undefined;
  const unit = figures.every(({ text }) => text.endsWith("%")) ? "%" : "";
  const value = round(of(figures.map((figure) => figure.value)), 3);
  const terms = cells.map((cell) => (nameOf(cell) ? `${cell.figure!.text} (${nameOf(cell)})` : cell.figure!.text));
  return { text: fixedPhrase(phrase, `${value.toLocaleString("en")}${unit}`, listed(terms)), value };
}
