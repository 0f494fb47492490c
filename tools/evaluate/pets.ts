/** Whether a pet's name stays off animals of its kind in other coats. Cats of one coat stand for one animal. */
import { omit, sumBy } from "es-toolkit";
import { InMemoryLearning } from "../../src/node/in-memory-learning.ts";
import { each } from "../../src/node/progress.ts";
import { COATS } from "../data/coats.ts";
import type { CocoPhoto } from "../data/dataset.ts";
import { printTable, type TableRow } from "../metrics/report.ts";
import type { Evaluation } from "./evaluation.ts";
import { withWord } from "./words.ts";

export async function evaluatePets(evaluation: Evaluation): Promise<void> {
  const stream = evaluation.data.coco("stream");
  const among = (ids: string[]): CocoPhoto[] => ids.map((id) => stream.find((photo) => photo.id === id)!);
  const rows: TableRow[] = [];
  for (const examples of [1, 3]) {
    const own: TableRow[] = [];
    for (const [coat, ids] of Object.entries(omit(COATS, ["other"]))) {
      const learning = new InMemoryLearning(evaluation.describer);
      await evaluation.teach(learning, among(ids.slice(0, examples)), (_, ours) => ({
        caption: withWord(ours, "cat", "Miso", evaluation.describer.lexicon),
      }));
      const others = Object.values(COATS).flatMap((all) => (all === ids ? [] : all));
      const [unseen, elsewhere] = await each(coat, [ids.slice(examples), others], async (some) => {
        const captions: string[] = [];
        for (const photo of among(some)) captions.push(await evaluation.taught(learning, photo));
        await evaluation.log({ coat, examples, named: some.filter((_, index) => captions[index].includes("Miso")) });
        return captions.filter((caption) => caption.includes("Miso"));
      });
      own.push({
        Examples: examples,
        Coat: coat,
        Unseen: ids.length - examples,
        Named: unseen.length,
        "Other coats": others.length,
        "Named wrongly": elsewhere.length,
        "Of those, without “looks like”": elsewhere.filter((caption) => !caption.includes("looks like")).length,
      });
    }
    const totals = Object.keys(own[0])
      .slice(2)
      .map((column) => [column, sumBy(own, (row) => Number(row[column]))]);
    rows.push(...own, { Examples: examples, Coat: "all", ...Object.fromEntries(totals) });
  }
  printTable("A pet's name", rows);
}
