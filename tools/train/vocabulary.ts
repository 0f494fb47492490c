/** Lists the words that the model knows from training, with their WordNet synonyms. */
import { compact, groupBy } from "es-toolkit";
import type { VocabularyData } from "../../src/english/vocabulary.ts";
import { wordsOf } from "../../src/english/words.ts";
import { tally } from "../data/tally.ts";
import { commonest, sensesOf } from "../data/wordnet.ts";
import type { TrainingRun } from "./training-run.ts";

const MIN_USES = { common: 2, opener: 4, synonym: 12 };

export async function buildVocabulary(run: TrainingRun): Promise<void> {
  const { data } = run;
  const captions = [
    ...[...data.coco("train"), ...data.coco("no-pixels")].flatMap((photo) => photo.captions),
    ...data.entities("train").flatMap(({ sentences }) => sentences.map(({ text }) => text)),
  ].map(wordsOf);
  const atLeast = (uses: number, words: string[]): string[] =>
    [...tally(words)].flatMap(([word, count]) => (count >= uses ? word : [])).sort();
  const vocabulary: VocabularyData = {
    common: atLeast(MIN_USES.common, captions.flat()),
    openers: atLeast(
      MIN_USES.opener,
      captions.map(([first]) => first),
    ),
    synonyms: synonymsAmong(new Set(atLeast(MIN_USES.synonym, captions.flat()).filter((word) => word.length > 2))),
  };
  await run.publishJson("vocabulary.json", vocabulary);
}

/** Words are synonyms here only when they share their commonest sense, which rules out "cat" and "guy". */
function synonymsAmong(words: Set<string>): Record<string, string[]> {
  const senses = compact([...words].map((word) => commonest(sensesOf(word))));
  const synsets = Object.values(groupBy(senses, ({ synset }) => synset)).map((set) => set.map(({ word }) => word));
  return Object.fromEntries(
    synsets.flatMap((set) => (set.length > 1 ? set.map((word) => [word, set.filter((other) => other !== word)]) : [])),
  );
}
