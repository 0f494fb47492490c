import { compact } from "es-toolkit";
import { Dexie, type EntityTable } from "dexie";
import type { Example } from "../learning/adapter/examples.ts";
import { shadeOf } from "../learning/exact/fingerprint.ts";
import type { Habits, Lesson, StoredCorrection } from "../learning/store.ts";

/** With what its indexes need, so that no change has to read all the others. */
export type IndexedCorrection = StoredCorrection & { shade: number; partners: string[] };

export const indexed = (correction: StoredCorrection): IndexedCorrection => ({
  ...correction,
  shade: shadeOf(correction.fingerprint),
  partners: compact(correction.variants?.map(({ partner }) => partner) ?? []),
});

/** `corrections` and `pictures` are the user's data. The other tables are caches of them. */
export const database = new Dexie("altogether") as Dexie & {
  corrections: EntityTable<IndexedCorrection, "id">;
  pictures: EntityTable<{ id: string; jpeg: Blob }, "id">;
  lessons: EntityTable<Lesson, "id">;
  examples: EntityTable<{ id: string; examples: Example[] }, "id">;
  training: EntityTable<{ id: "current"; modelVersion: string; habits: Habits }, "id">;
};

database.version(1).stores({ corrections: "id, createdAt", pictures: "id", lessons: "id", training: "id" });
database
  .version(2)
  .stores({ corrections: "id, createdAt, shade, word.text, *denied, *partners", examples: "id" })
  .upgrade(async (transaction) => {
    await transaction
      .table("corrections")
      .toCollection()
      .modify((own) => void Object.assign(own, indexed(own)));
    await Promise.all(["lessons", "training"].map((name) => transaction.table(name).clear()));
  });

export const atomically = <Result>(work: () => Promise<Result>): Promise<Result> =>
  database.transaction("rw", database.tables, work);
