/** A chart's form, its series, and the values that are printed, each with its label. */
import { compact, groupBy, maxBy, minBy, uniq } from "es-toolkit";
import { listed } from "../../english/grammar.ts";
import { fixedPhrase } from "../../english/phrases.ts";
import type { Passage } from "../../shared/description.ts";
import { axesOf } from "../charts/axes.ts";
import { wordsIn } from "../charts/print.ts";
import { tableOf, type Cell, type Table } from "../charts/table.ts";
import { quoted, stated, type Context, type Step } from "./step.ts";

const FORMS = { upright: "chartUpright", lying: "chartLying", pie: "chartPie" } as const;

export const chartForm: Step = async (context) => {
  const table = await tableIn(context);
  if (!table) return [];
  const series = uniq(table.cells.flatMap(({ series, colour }) => (series ? `“${series}” (${colour})` : [])));
  return compact([
    stated(FORMS[table.form], String(table.cells.length)),
    series.length > 1 && stated("chartSeries", listed(series)),
    extremesOf(table),
  ]);
};

/** Where one series is ranked by its bars alone. */
function extremesOf({ cells, form }: Table): Passage | undefined {
  const [most, least] = [maxBy, minBy].map((pick) => pick(cells, ({ size }) => size)!);
  const isAlone = (cell: Cell): boolean =>
    cells.filter(({ size }) => Math.abs(size - cell.size) < 0.01 * most.size).length === 1;
  const isOneSeries = uniq(cells.map(({ group }) => group)).length === cells.length;
  return isOneSeries && form !== "pie" && [most, least].every((cell) => cell.label && isAlone(cell))
    ? stated("chartExtremes", most.label!, least.label!)
    : undefined;
}

export const chartValues: Step = async (context) => {
  const { cells = [] } = (await tableIn(context)) ?? {};
  if (!cells.some(({ label, figure }) => label && figure)) return [];
  const valueOf = ({ series, colour, figure }: Cell, isOneOfSeveral: boolean): string =>
    compact([isOneOfSeveral && (series ?? colour), figure?.text ?? fixedPhrase("chartUnread")]).join(" ");
  const rows = Object.values(groupBy(cells, ({ group }) => group)).map(
    (own) =>
      `${own[0].label ?? fixedPhrase("chartUnlabelled")}: ${own.map((cell) => valueOf(cell, own.length > 1)).join(", ")}`,
  );
  return [stated("chartValues"), quoted(rows.join(";\n"))];
};

export const chartAxes: Step = async (context) => {
  const { analysis, options } = context;
  const { form } = (await tableIn(context)) ?? {};
  if (!analysis.appearance.fine?.plotsData || form === "pie") return [];
  const { horizontal, vertical } = axesOf(wordsIn(await analysis.print(options), analysis.picture));
  return compact([
    horizontal && stated("chartHorizontal", ...horizontal),
    form !== "lying" && vertical && stated("chartVertical", ...vertical),
  ]);
};

/** Nothing for other pictures, and for charts of lines or points. */
export function tableIn({ analysis, options, lookAt }: Context): Promise<Table | undefined> {
  const { picture, appearance } = analysis;
  return analysis.remember(`table ${options.languages}`, async () =>
    appearance.kind === "chart"
      ? tableOf(picture, await analysis.print(options), appearance.fine?.phrase === "kindPieChart", lookAt)
      : undefined,
  );
}
