/** METEOR 1.5's scoring (Denkowski and Lavie 2014) with exact and stem matches only, times 100. */
import { maxBy, sumBy } from "es-toolkit";
import { stemmer } from "stemmer";
import { wordsOf } from "../../src/english/words.ts";

const [ALPHA, BETA, GAMMA, DELTA, STEM_WEIGHT] = [0.85, 0.2, 0.6, 0.75, 0.6];
const FUNCTION_WORDS = new Set(
  "a an the and or of in on at to with for from by as is are has have his her their its it he she they this that who two one up out into over people other some there".split(
    " ",
  ),
);

type Counts = Record<"said" | "wanted" | "saidMatched" | "wantedMatched" | "matches" | "chunks", number>;

const weightOf = (word: string): number => (FUNCTION_WORDS.has(word) ? 1 - DELTA : DELTA);

/** Matches the longest shared run first, which keeps the chunks few. */
function align(said: string[], wanted: string[]): Counts {
  const [a, b]: (string | null)[][] = [said.map(stemmer), wanted.map(stemmer)];
  const counts = {
    said: sumBy(said, weightOf),
    wanted: sumBy(wanted, weightOf),
    saidMatched: 0,
    wantedMatched: 0,
    matches: 0,
    chunks: 0,
  };
  for (;;) {
    const runs = a.flatMap((_, i) =>
      b.map((_, j) => {
        let length = 0;
        while (a[i + length] && a[i + length] === b[j + length]) length++;
        return { i, j, length };
      }),
    );
    const { i, j, length } = maxBy(runs, (run) => run.length) ?? { i: 0, j: 0, length: 0 };
    if (!length) return counts;
    counts.chunks++;
    counts.matches += length;
    for (let step = 0; step < length; step++) {
      const exactness = said[i + step] === wanted[j + step] ? 1 : STEM_WEIGHT;
      counts.saidMatched += exactness * weightOf(said[i + step]);
      counts.wantedMatched += exactness * weightOf(wanted[j + step]);
      a[i + step] = b[j + step] = null;
    }
  }
}

function scoreOf({ said, wanted, saidMatched, wantedMatched, matches, chunks }: Counts): number {
  if (!matches) return 0;
  const [precision, recall] = [saidMatched / said, wantedMatched / wanted];
  return (
    ((100 * precision * recall) / (ALPHA * precision + (1 - ALPHA) * recall)) * (1 - GAMMA * (chunks / matches) ** BETA)
  );
}

/** Each caption takes its best reference, and the counts are pooled. */
export function meteor(pairs: { caption: string; references: string[] }[]): number {
  const best = pairs.map(({ caption, references }) =>
    maxBy(
      references.map((text) => align(wordsOf(caption), wordsOf(text))),
      scoreOf,
    )!,
  );
  return scoreOf(
    Object.fromEntries(
      Object.keys(best[0]).map((key) => [key, sumBy(best, (counts) => counts[key as keyof Counts])]),
    ) as Counts,
  );
}
