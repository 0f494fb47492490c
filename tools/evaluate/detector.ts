/** How well the detector finds COCO's objects, and whether the paper's mean subtraction helps it. */
import { meanBy, range } from "es-toolkit";
import { resize, type Picture } from "../../src/image/picture.ts";
import { each } from "../../src/node/progress.ts";
import { isTrusted } from "../../src/pipeline/regions/region.ts";
import { annotate } from "../data/annotations.ts";
import { pictureOf, type CocoPhoto } from "../data/dataset.ts";
import { percent, printTable, type TableRow } from "../metrics/report.ts";
import type { Evaluation } from "./evaluation.ts";

/** Model-labelled COCO ids of photos whose main subjects have darker skin. */
const DARKER_SKIN = [
  271402, 447088, 474021, 162581, 284764, 90891, 136915, 243989, 404923, 547854, 105264, 477689, 190637, 473237, 232563,
];
/** Of a photo's five captions. */
const SALIENT_VOTES = 3;

export async function evaluateDetector(evaluation: Evaluation): Promise<void> {
  const rows = [
    await measure(evaluation, "as they are", (picture) => picture),
    await measure(evaluation, "less their mean", withoutMean),
  ];
  printTable("The detector", rows);
}

async function measure(
  evaluation: Evaluation,
  name: string,
  prepare: (picture: Picture) => Picture,
): Promise<TableRow> {
  const { describer } = evaluation;
  const { lexicon } = describer;
  const detectIn = async (photo: CocoPhoto): Promise<{ found: string[]; salient: string[]; there: string[] }> => {
    const { regions } = await describer.analyse(prepare(await pictureOf(photo)));
    const { objects, captions } = annotate(photo, lexicon);
    const votes = (label: string): number => captions.filter(({ text }) => lexicon.find(text, label)).length;
    const labels = lexicon.data.exhaustive;
    return {
      found: labels.filter((label) => regions.some((region) => region.label === label && isTrusted(region))),
      salient: labels.filter((label) => votes(label) >= SALIENT_VOTES),
      there: labels.filter((label) => votes(label) || objects.some((object) => object.label === label)),
    };
  };
  const all = await each(name, evaluation.data.coco("dev").slice(0, evaluation.limit), detectIn);
  const darker = evaluation.data
    .coco("stream")
    .filter(({ id }) => DARKER_SKIN.some((number) => id === `coco-${number}`));
  const peopleFound = (results: typeof all): number => percent(results.map(({ found }) => found.includes("person")));
  return {
    Pixels: name,
    "Labels right %": percent(all.flatMap(({ found, there }) => found.map((label) => there.includes(label)))),
    "Salient labels missed %": percent(
      all.flatMap(({ found, salient }) => salient.map((label) => !found.includes(label))),
    ),
    "People found %": peopleFound(all.filter(({ salient }) => salient.includes("person"))),
    [`With darker skin (${darker.length} photos) %`]: peopleFound(await each(name, darker, detectIn)),
  };
}

/** The tower takes mid-grey as zero, so each channel's mean moves there. */
function withoutMean(picture: Picture): Picture {
  const { data } = resize(picture, 32, 32);
  const shifts = range(3).map((channel) => 127.5 - meanBy(range(channel, data.length, 4), (at) => data[at]));
  return { ...picture, data: picture.data.map((value, at) => value + (shifts[at % 4] ?? 0)) };
}
