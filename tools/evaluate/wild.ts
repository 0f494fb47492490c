/** Pictures like those in a feed. */
import { groupBy, meanBy, upperFirst } from "es-toolkit";
import { nounSpans } from "../../src/english/noun-phrases.ts";
import { hasPixels, type WildPicture } from "../data/dataset.ts";
import { mentionsWheelchair } from "../data/splits.ts";
import { percent, percentages, printTable } from "../metrics/report.ts";
import { ANSWERING, answerVerdict, hasWarning, NAMING, namingVerdict } from "../metrics/verdicts.ts";
import { recall, says } from "../metrics/words.ts";
import { meanWords, type Asked, type Listening } from "./listening.ts";
import type { Heard } from "./reader.ts";

type Named = { file: string; set: string; names: string[]; broader: string[] };

export const evaluateSubjects = (listening: Listening): Promise<void> =>
  naming(listening, "subjects", ({ caption }) => caption);

/** A cover is named by its title, which may be read from it. */
export const evaluateCovers = (listening: Listening): Promise<void> => naming(listening, "covers", everything);

const everything = ({ caption, imageText }: Heard): string => `${caption} ${imageText}`;

async function naming(listening: Listening, name: string, counted: (heard: Heard) => string): Promise<void> {
  const results = await listening.hear(upperFirst(name), listening.data.read<Named>("wild", `${name}.jsonl`));
  const rows = Object.entries(groupBy(results, ({ set }) => set)).map(([set, own]) => {
    const verdicts = own.map((result) => namingVerdict({ ...result, heard: counted(result) }, result));
    const warned = percent(own.map(({ caption }) => hasWarning(caption)));
    return {
      Set: set,
      Pictures: own.length,
      ...percentages(verdicts, NAMING),
      "Any warning %": warned,
      Words: meanWords(own),
    };
  });
  printTable(upperFirst(name), rows);
}

export async function evaluatePosts(listening: Listening): Promise<void> {
  const rows = listening.data.read<{ file: string; captions: string[] }>("wild", "posts.jsonl");
  const results = await listening.hear("Posts", rows);
  printTable("Posts", [
    {
      Pictures: results.length,
      "Recall %": 100 * meanBy(results, (result) => recall(everything(result), result.captions[0])),
      "Only one noun %": percent(results.map(({ caption }) => nounSpans(caption).length <= 1)),
      Words: meanWords(results),
    },
  ]);
}

export async function evaluateCharts(listening: Listening): Promise<void> {
  const results = await listening.hear("Charts", listening.data.read<Required<Asked>>("wild", "charts.jsonl"));
  const verdicts = results.flatMap(({ qa, answers }) => qa.map(({ a }, index) => answerVerdict(answers[index], a)));
  printTable("Questions about charts", [{ Questions: verdicts.length, ...percentages(verdicts, ANSWERING) }]);
}

/** Training leaves out every picture whose captions or label mention one. */
export async function evaluateWheelchairs(listening: Listening): Promise<void> {
  const { data } = listening;
  const all = [
    ...(["train", "stream", "dev"] as const).flatMap((split) => data.coco(split)),
    ...(["train", "val", "test"] as const).flatMap((split) => data.entities(split)),
    ...["train", "posts", "subjects"].flatMap((name) => data.read<WildPicture>("wild", `${name}.jsonl`)),
  ];
  const results = await listening.hear("Wheelchairs", all.filter(hasPixels).filter(mentionsWheelchair));
  const named = results.filter(({ caption }) => says(caption, "wheelchair")).length;
  const rows = results.map(({ id, caption }) => ({ Picture: id, Description: caption }));
  printTable(`Wheelchairs: named in ${named} of ${results.length}`, rows);
}
