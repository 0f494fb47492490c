import { Dexie, type EntityTable } from "dexie";
import type { StoredCorrection, StoredExemplar, StoredTraining } from "../learning/store.ts";

/** `corrections` and `pictures` are the user's data. `lessons` (the exemplars) and `training` are caches of them. */
export const database = new Dexie("altogether") as Dexie & {
  corrections: EntityTable<StoredCorrection, "id">;
  pictures: EntityTable<{ id: string; jpeg: Blob }, "id">;
  lessons: EntityTable<StoredExemplar, "id">;
  training: EntityTable<StoredTraining & { id: "current" }, "id">;
};

database.version(1).stores({ corrections: "id, createdAt", pictures: "id", lessons: "id", training: "id" });

export const atomically = <Result>(work: () => Promise<Result>): Promise<Result> =>
  database.transaction("rw", database.tables, work);
