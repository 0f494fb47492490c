import * as Plot from "@observablehq/plot";
import { upperFirst } from "es-toolkit";
import { parseHTML } from "linkedom";
import { writeFile } from "node:fs/promises";

export type TableRow = Record<string, string | number>;

export const percent = (flags: boolean[]): number => (100 * flags.filter(Boolean).length) / flags.length;

export function printTable(title: string, rows: TableRow[]): void {
  const cell = (value: string | number): string =>
    typeof value === "string" ? value : Number.isNaN(value) ? "–" : String(Number(value.toFixed(value < 3 ? 2 : 1)));
  const columns = Object.keys(rows[0]);
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => Object.values(row).map(cell))];
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}

export async function plotLines(file: string, rows: TableRow[], x: string, y: string, series: string): Promise<void> {
  const names = [...new Set(rows.map((row) => String(row[series])))];
  const chart = Plot.plot({
    document: parseHTML("<html></html>").document,
    ariaLabel: `${y} by ${x}, for each ${series}`,
    width: 760,
    marginRight: 250,
    marginTop: 30,
    marginBottom: 40,
    x: { type: "point" },
    y: { grid: true },
    marks: [
      Plot.lineY(rows, { x, y, stroke: series, marker: "circle" }),
      ...names.map((name, index) =>
        Plot.text([name], {
          fill: () => name,
          frameAnchor: "top-right",
          textAnchor: "start",
          dx: 16,
          dy: 22 * index,
          fontWeight: 600,
        }),
      ),
    ],
  });
  chart.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  chart.setAttribute("style", "background:white;color:black;font-size:13px");
  await writeFile(file, `${chart.outerHTML}\n`);
}

/** A column for each verdict, with its share. */
export const percentages = (verdicts: string[], names: readonly string[]): TableRow =>
  Object.fromEntries(names.map((name) => [`${upperFirst(name)} %`, percent(verdicts.map((own) => own === name))]));
