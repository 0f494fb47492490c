/** Lists the words that the model knows from training, with their WordNet synonyms. */
import { compact, groupBy, uniq } from "es-toolkit";
import brands from "simple-icons/icons.json" with { type: "json" };
import type { VocabularyData } from "../../src/english/vocabulary.ts";
import { wordsOf } from "../../src/english/words.ts";
import { parseJson } from "../../src/models/base/files.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { tally } from "../data/tally.ts";
import { commonest, sensesOf } from "../data/wordnet.ts";
import type { TrainingRun } from "./training-run.ts";

const MIN_USES = { common: 2, synonym: 12 };

export async function buildVocabulary(run: TrainingRun): Promise<void> {
  const { data } = run;
  const captions = [
    ...[...data.coco("train"), ...data.coco("no-pixels")].flatMap((photo) => photo.captions),
    ...data.entities("train").flatMap(({ sentences }) => sentences.map(({ text }) => text)),
  ].map(wordsOf);
  const atLeast = (uses: number, words: string[]): string[] =>
    [...tally(words)].flatMap(([word, count]) => (count >= uses ? word : [])).sort();
  const common = atLeast(MIN_USES.common, captions.flat());
  const vocabulary: VocabularyData = {
    common,
    proper: uniq([...(await capitalisedWords()), ...brandsBeside(common)]).sort(),
    synonyms: synonymsAmong(new Set(atLeast(MIN_USES.synonym, captions.flat()).filter((word) => word.length > 2))),
  };
  await run.publishJson("vocabulary.json", vocabulary);
}

/** Words that are mostly written with a capital, so that the captioner has a token for that form alone. */
async function capitalisedWords(): Promise<string[]> {
  const { vocab } = parseJson<{ model: { vocab: Record<string, number> } }>(await modelFiles("tokenizer.json")).model;
  const words = Object.keys(vocab).flatMap((token) => /^Ġ(?=.*[A-Z])([A-Za-z]{3,})$/.exec(token)?.[1] ?? []);
  return words.map((word) => word.toLowerCase()).filter((word) => !(`Ġ${word}` in vocab));
}

/** The brands of Simple Icons that are one word, and no ordinary one. */
function brandsBeside(common: string[]): string[] {
  const titles = new Set(brands.map(({ title }) => title.toLowerCase())).difference(new Set(common));
  return [...titles].filter((title) => /^\p{L}{3,}$/u.test(title) && !sensesOf(title).length);
}

/** Words are synonyms here only when they share their commonest sense, which rules out "cat" and "guy". */
function synonymsAmong(words: Set<string>): Record<string, string[]> {
  const senses = compact([...words].map((word) => commonest(sensesOf(word))));
  const synsets = Object.values(groupBy(senses, ({ synset }) => synset)).map((set) => set.map(({ word }) => word));
  return Object.fromEntries(
    synsets.flatMap((set) => (set.length > 1 ? set.map((word) => [word, set.filter((other) => other !== word)]) : [])),
  );
}
