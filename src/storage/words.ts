/** The taught words, across the corrections that teach or deny them. Only those corrections are read or written. */
import { escapeRegExp, uniq, uniqBy } from "es-toolkit";
import { touched, type StoredCorrection } from "../learning/store.ts";
import { MAX_CAPTION_LENGTH } from "../shared/limits.ts";
import { changeCorrection } from "./corrections.ts";
import { atomically, database, indexed } from "./database.ts";

export interface WordWithExamples {
  text: string;
  count: number;
  examples: Pick<StoredCorrection, "id" | "caption">[];
}

const EXAMPLES_SHOWN = 6;

const teaching = (text: string): ReturnType<typeof database.corrections.toCollection> =>
  database.corrections.where("word.text").equals(text);

export async function taughtWords(limit: number): Promise<WordWithExamples[]> {
  const texts = (await database.corrections.orderBy("word.text").keys()) as string[];
  return Promise.all(
    uniq(texts)
      .slice(0, limit)
      .map(async (text) => ({
        text,
        count: texts.filter((own) => own === text).length,
        examples: await teaching(text).limit(EXAMPLES_SHOWN).toArray(),
      })),
  );
}

/** The captions stay, each for its own picture. */
export function forgetWord(text: string): Promise<void> {
  return atomically(async () => {
    for (const id of await teaching(text).primaryKeys()) await changeCorrection(id, (own) => ({ ...own, word: null }));
  });
}

/** In the captions and labels too. What the word looks like is known already, so it goes on working meanwhile. */
export function renameWord(from: string, to: string): Promise<void> {
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${escapeRegExp(from)}(?![\\p{L}\\p{N}])`, "gu");
  const inText = (text: string): string => text.replace(pattern, () => to).slice(0, MAX_CAPTION_LENGTH);
  const inWords = <Own extends Pick<StoredCorrection, "caption" | "word" | "denied">>(own: Own): Own => ({
    ...own,
    caption: inText(own.caption),
    word: own.word?.text === from ? { ...own.word, text: to } : own.word,
    denied: own.denied?.map((text) => (text === from ? to : text)),
  });
  return atomically(async () => {
    const all = [
      ...(await teaching(from).toArray()),
      ...(await database.corrections.where("denied").equals(from).toArray()),
    ];
    for (const stored of uniqBy(all, ({ id }) => id)) {
      const { label, variants } = stored;
      const texts = {
        label: label && inText(label),
        variants: variants?.map((variant) => ({ ...variant, caption: inText(variant.caption) })),
      };
      await database.corrections.put(indexed(touched({ ...inWords(stored), ...texts })));
      await database.lessons.update(stored.id, (lesson) => void (lesson.exemplars = lesson.exemplars.map(inWords)));
    }
  });
}
