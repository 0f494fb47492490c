/** Reading the text in pictures. */
import { groupBy, mapValues, meanBy, sortBy } from "es-toolkit";
import { oddLines } from "../data/dataset.ts";
import { printTable } from "../metrics/report.ts";
import { headlineRecall, wordF1 } from "../metrics/words.ts";
import type { Listening } from "./listening.ts";

type Transcribed = { file: string; kind: string; text: string };

/** The reader's settings were chosen on the even lines. */
export const evaluateText = (listening: Listening): Promise<void> =>
  compare(listening, "Text, odd lines", oddLines(listening.data.read<Transcribed>("text")));

export const evaluateComics = (listening: Listening): Promise<void> =>
  compare(listening, "Comics", listening.data.read<Transcribed>("wild", "comics.jsonl"));

async function compare(listening: Listening, title: string, rows: Transcribed[]): Promise<void> {
  const byKind = groupBy(await listening.hear(title, rows), ({ kind }) => kind);
  const table = Object.entries(byKind).map(([kind, own]) => ({
    Kind: kind,
    Pictures: own.length,
    "Word F1": meanBy(own, ({ imageText, text }) => wordF1(imageText, text)),
  }));
  printTable(title, table);
}

export async function evaluateHeadlines(listening: Listening): Promise<void> {
  const rows = listening.data.read<{ file: string; lang: string; headline: string }>("wild", "headlines.jsonl");
  const results = sortBy(await listening.hear("Headlines", rows), ["lang"]);
  const shares = mapValues(
    groupBy(results, ({ lang }) => lang),
    (own) => meanBy(own, ({ imageText, headline }) => headlineRecall(imageText, headline)),
  );
  printTable(`Headlines, ${results.length} screenshots: the share of their words read`, [shares]);
}
