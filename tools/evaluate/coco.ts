import { difference, groupBy, meanBy } from "es-toolkit";
import type { Dataset } from "../data/dataset.ts";
import { chairScorer } from "../metrics/chair.ts";
import { ciderScorer } from "../metrics/cider.ts";
import { percent, printTable } from "../metrics/report.ts";
import { meanWords, type Listening } from "./listening.ts";

const LEVELS = [1, 3, 5, 7];

export async function evaluateCoco(listening: Listening): Promise<void> {
  const { data } = listening;
  const [cider, invents] = [cocoCider(data), chairScorer(data.synonyms())];
  const all = await listening.hear("COCO", data.coco("dev"), LEVELS);
  const levels = Object.values(groupBy(all, ({ detail }) => detail));
  // The example is the first photo of which every level says more than the one before.
  const grows = (_: unknown, photo: number): boolean =>
    levels.slice(1).every((own, level) => own[photo].caption.length > levels[level][photo].caption.length);
  const example = Math.max(0, levels[0].findIndex(grows));
  const rows = levels.map((results, level) => ({
    N: results[0].detail,
    CIDEr: meanBy(results, ({ caption, captions }) => cider(caption, captions)),
    "Invented %": percent(results.map((result) => invents(result.caption, result))),
    Words: meanWords(results),
    "Loses a region %": percent(
      (levels[level - 1] ?? []).map((lower, photo) => difference(lower.regionIds, results[photo].regionIds).length > 0),
    ),
    "Example, for one photo": results[example].caption,
  }));
  const withText = levels[0].filter(({ imageText }) => imageText).length;
  printTable(`COCO, ${levels[0].length} photos, of which ${withText} had text read`, rows);
}

/** With the document frequencies of every COCO caption that we have. */
export function cocoCider(data: Dataset): (caption: string, references: string[]) => number {
  const photos = (["train", "stream", "dev", "no-pixels"] as const).flatMap((split) => data.coco(split));
  return ciderScorer(photos.map(({ captions }) => captions));
}
