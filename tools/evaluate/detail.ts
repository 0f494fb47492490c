/** The evaluation of Show, Prefer and Tell, on the Entities test photos. */
import { compact, meanBy, range, uniqBy } from "es-toolkit";
import path from "node:path";
import { wordsOf } from "../../src/english/words.ts";
import { each } from "../../src/node/progress.ts";
import type { Caption } from "../../src/pipeline/caption/captioner.ts";
import type { Strategy } from "../../src/pipeline/regions/planner.ts";
import { captionOf } from "../../src/shared/description.ts";
import { MAX_DETAIL } from "../../src/shared/limits.ts";
import { annotate, meantBy, trueRegion } from "../data/annotations.ts";
import { hasPixels, type EntitiesPhoto } from "../data/dataset.ts";
import { ciderScorer } from "../metrics/cider.ts";
import { meteor } from "../metrics/meteor.ts";
import { percent, plotLines, printTable, type TableRow } from "../metrics/report.ts";
import type { Evaluation } from "./evaluation.ts";

interface Result extends Pick<Caption, "planned"> {
  text: string;
  mentioned: number;
  /** The human caption that the result came from, which may not be its own reference. */
  source?: string;
}
type System = (photo: EntitiesPhoto, detail: number) => Promise<Result | undefined>;

const ALL_LEVELS = range(1, MAX_DETAIL + 1);
const SOME_LEVELS = [1, 3, 5, 7];

export async function evaluateDetail(evaluation: Evaluation): Promise<void> {
  const photos = evaluation.data.entities("test").filter(hasPixels).slice(0, evaluation.limit);
  const { full, others } = systemsOf(evaluation);
  printTable(
    `The full model, ${photos.length} photos`,
    await measure(evaluation, "full model", full, photos, ALL_LEVELS),
  );

  const sample = photos.slice(0, Math.ceil(photos.length / 4));
  const rows: TableRow[] = [];
  for (const [name, system] of Object.entries(others))
    rows.push(...(await measure(evaluation, name, system, sample, SOME_LEVELS)));
  printTable(`Comparisons, ${sample.length} photos`, rows);
  await plotLines(
    path.join(evaluation.folder, "detail.svg"),
    rows.filter((row) => !Number.isNaN(row.METEOR)),
    "N",
    "METEOR",
    "System",
  );
}

function systemsOf({ describer: { captioner, planner, lexicon }, analysis }: Evaluation): {
  full: System;
  others: Record<string, System>;
} {
  const counted = (caption: Caption): Result => ({
    ...caption,
    text: captionOf(caption),
    mentioned: caption.regions.length,
  });
  const pipeline =
    (strategy?: Strategy): System =>
    async (photo, detail) => {
      const seen = await analysis(photo);
      const regions = await planner.rank(
        (await planner.detect({ patches: seen.patches, tokens: seen.image }, seen.scores)).regions,
        strategy,
      );
      return counted(await captioner.caption({ ...seen, regions }, detail, strategy));
    };
  const reference = (photo: EntitiesPhoto, detail: number): ReturnType<typeof annotate>["captions"][0] | undefined =>
    annotate(photo, lexicon).captions.find(({ mentions }) => mentions.length === detail);

  const others: Record<string, System> = {};
  for (const grouping of [true, false]) {
    for (const ordering of ["learned", "rules"] as const) {
      others[`grouping ${grouping ? "on" : "off"}, ${ordering} order`] = pipeline({ grouping, ordering });
    }
  }
  others["ground-truth regions"] = async (photo, detail) => {
    const seen = await analysis(photo);
    const plan = reference(photo, detail)?.mentions.map((mention) => trueRegion(mention, seen.image, lexicon));
    return plan && counted(await captioner.tell(seen, plan));
  };
  others["detections matched to ground truth"] = async (photo, detail) => {
    const seen = await analysis(photo);
    const plan = reference(photo, detail)?.mentions.map((mention) => meantBy(mention, seen.regions, lexicon).at(0));
    return (
      plan &&
      counted(
        await captioner.tell(
          seen,
          uniqBy(compact(plan), ({ label }) => label),
        ),
      )
    );
  };
  others["a human caption"] = async (photo, detail) => {
    const text = reference(photo, detail)?.text;
    return text ? { text, source: text, planned: [], mentioned: detail } : undefined;
  };
  return { full: pipeline(), others };
}

async function measure(
  evaluation: Evaluation,
  name: string,
  system: System,
  photos: EntitiesPhoto[],
  levels: number[],
): Promise<TableRow[]> {
  const { lexicon } = evaluation.describer;
  const cider = ciderScorer(evaluation.data.entities("test").map(({ sentences }) => sentences.map(({ text }) => text)));
  const byPhoto = await each(name, photos, async (photo) => {
    const results: (Result | undefined)[] = [];
    for (const level of levels) results.push(await system(photo, level));
    return results;
  });
  return levels.map((level, slot) => {
    const results = photos.flatMap((photo, index) => {
      const result = byPhoto[index][slot];
      const references = annotate(photo, lexicon).captions.filter(({ text }) => text !== result?.source);
      const alike = references.filter(({ mentions }) => mentions.length === level).map(({ text }) => text);
      return result ? { ...result, caption: result.text, references: references.map(({ text }) => text), alike } : [];
    });
    return {
      System: name,
      N: level,
      Photos: results.length,
      "Coverage %": percent(results.map(({ mentioned }) => mentioned >= level)),
      "Planned and mentioned %": percent(
        results.flatMap(({ planned, text }) => planned.map(({ label }) => Boolean(lexicon.findAlike(text, label)))),
      ),
      Words: meanBy(results, ({ text }) => wordsOf(text).length),
      CIDEr: meanBy(
        results.filter(({ alike }) => alike.length),
        ({ text, alike }) => cider(text, alike),
      ),
      METEOR: results.length ? meteor(results) : NaN,
    };
  });
}
