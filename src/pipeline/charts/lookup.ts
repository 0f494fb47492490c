/** Answers a question from a chart's table. An answer names the cells that it used, so a reader hears how it was understood. */
import { compact, mean, median, round, sum, uniq, upperFirst } from "es-toolkit";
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
  /\b(ratio|multipl\w+|product of|divide\w*|times|mode|except|not|same|equal|increase\w*|decrease\w*|change\w*|trend|above|below|over \d|under \d|than \d|both)\b|\d/;
const WANTS = {
  colour: /\b(what|which)('s| is)? (the )?colou?r\b/,
  count: /\bhow many (\w+ )?(bars|segments|sectors|slices|categories)\b/,
  label: /\b(which|who|where|when|name|represents?|what (?!is|was|are|were|value|percent|share)\w+)\b/,
  figure:
    /\b(how (many|much)|what('s| is| was)?( the)? (\w+ ){0,2}(value|percent\w*|share|number|amount|figure)|what (value|percent\w*|share))\b/,
};

export function lookUp(question: string, table: Table): string | undefined {
  const asked = figureAskedAbout(question, table);
  if (asked) return named(asked);
  const selection = selected(question, table);
  if (!selection || isYesOrNoQuestion(question)) return undefined;
  // A year that is no label only repeats the chart's subject, unless the labels are years.
  const hasYears = table.cells.some(({ label = "", series = "" }) => /\b(19|20)\d\d\b/.test(`${label} ${series}`));
  const rest = hasYears ? selection.rest : selection.rest.replace(/\b(19|20)\d\d\b/g, "");
  if (BEYOND.test(rest.replace(/\b\d(st|nd|rd|th)\b|\b[2-9](?= \w+est)|(?<=est )[2-9]\b/g, ""))) return undefined;
  const operations = OPERATIONS.filter(({ asked }) => asked.test(rest));
  const picked = picks(rest.replace(OPERATIONS[2].asked, ""), selection.cells);
  if (operations.length > 1 || picked.some((cells) => !cells.length)) return undefined;
  const cells = picked.length ? picked.flat() : selection.cells;
  const isSingled = picked.length > 0 || selection.named;

  if (WANTS.count.test(rest)) return isSingled ? undefined : `${cells.length}.`;
  if (operations.length) {
    const isOfAll = /\ball\b/.test(rest);
    return /\b(which|when|who)\b/.test(rest) || !(isSingled || isOfAll) ? undefined : computed(operations[0], cells);
  }
  if (!isSingled) return undefined;
  const colours = uniq(cells.map(({ colour }) => colour));
  if (WANTS.colour.test(rest)) return colours.length === 1 && colours[0] ? `${upperFirst(colours[0])}.` : undefined;
  if (cells.length > 1) return undefined;
  const [cell] = cells;
  const wantsLabel =
    !WANTS.figure.test(rest) && (WANTS.label.test(rest) || (picked.length > 0 && !/\bvalue\b/.test(rest)));
  if (wantsLabel) return picked.length || !nameOf(cell) || !rest.includes("_") ? named(cell) : undefined;
  return (
    cell.figure &&
    (nameOf(cell) ? fixedPhrase("chartFigureFor", cell.figure.text, nameOf(cell)) : `${cell.figure.text}.`)
  );
}

const nameOf = ({ label, series }: Cell): string => compact([label, series]).join(", ");

const named = (cell: Cell): string | undefined =>
  cell.label && (cell.figure ? fixedPhrase("chartNameAt", nameOf(cell), cell.figure.text) : `${nameOf(cell)}.`);

/** "Which sector has 5.52%?" */
function figureAskedAbout(question: string, { cells }: Table): Cell | undefined {
  const numbers = question.match(/\d+(\.\d+)?/g) ?? [];
  const found = cells.filter(({ figure }) => figure?.value === Number(numbers[0]));
  const isPlain = numbers.length === 1 && !/\b(than|above|below|over|under|how many)\b/i.test(question);
  return isPlain && found.length === 1 && WANTS.label.test(question.toLowerCase()) ? found[0] : undefined;
}

function computed({ phrase, operands, of }: Operation, cells: Cell[]): string | undefined {
  const figures = compact(cells.map(({ figure }) => figure));
  if (figures.length < Math.max(2, cells.length) || figures.length !== (operands ?? figures.length)) return undefined;
  const unit = figures.every(({ text }) => text.endsWith("%")) ? "%" : "";
  const result = round(of(figures.map(({ value }) => value)), 3).toLocaleString("en");
  const terms = cells.map((cell) => (nameOf(cell) ? `${cell.figure!.text} (${nameOf(cell)})` : cell.figure!.text));
  return fixedPhrase(phrase, `${result}${unit}`, listed(terms));
}
