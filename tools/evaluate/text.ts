/** Reading the text in pictures. */
import { groupBy, mapValues, meanBy, sortBy, sumBy } from "es-toolkit";
import { oddLines } from "../data/dataset.ts";
import { printTable } from "../metrics/report.ts";
import { headlineRecall, unfoundWords, wordF1 } from "../metrics/words.ts";
import type { Listening } from "./listening.ts";

type Transcribed = { file: string; kind: string; text: string };

/** The reader's settings were chosen on the even lines of each set. */
export const evaluateText = (listening: Listening): Promise<void> =>
  compare(listening, "Text, odd lines", oddLines(listening.data.read<Transcribed>("text")));

export const evaluateComics = (listening: Listening): Promise<void> =>
  compare(listening, "Comics, odd lines", oddLines(listening.data.read<Transcribed>("wild", "comics.jsonl")));

async function compare(listening: Listening, title: string, rows: Transcribed[]): Promise<void> {
  const results = await listening.hear(title, rows);
  const byKind = groupBy(results, ({ kind }) => kind);
  const table = Object.entries(Object.keys(byKind).length > 1 ? { ...byKind, all: results } : byKind).map(
    ([kind, own]) => {
      const checked = own.map(({ imageText, text }) => unfoundWords(imageText, text));
      const quoted = sumBy(checked, ({ quoted }) => quoted);
      return {
        Kind: kind,
        Pictures: own.length,
        "Word F1": meanBy(own, ({ imageText, text }) => wordF1(imageText, text)),
        "Words quoted": quoted,
        "Not in the transcript %": (100 * sumBy(checked, ({ unfound }) => unfound.length)) / (quoted || 1),
      };
    },
  );
  printTable(title, table);
}

/** Each is read with its language given. */
export async function evaluateHeadlines(listening: Listening): Promise<void> {
  const rows = listening.data.read<{ file: string; lang: string; headline: string }>("wild", "headlines.jsonl");
  const results = sortBy(await listening.hear("Headlines", rows), ["lang"]);
  const shares = mapValues(
    groupBy(results, ({ lang }) => lang),
    (own) => meanBy(own, ({ imageText, headline }) => headlineRecall(imageText, headline)),
  );
  printTable(`Headlines, ${results.length} screenshots: the share of their words read`, [shares]);
}
