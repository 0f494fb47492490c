import { Dexie, type EntityTable } from "dexie";
import type { KnownPicture } from "../learning/exact/match.ts";
import type { Training } from "../learning/learner.ts";
import type { Exemplar } from "../learning/words/recognition.ts";
import type { Correction } from "../shared/correction.ts";

export interface StoredCorrection extends Correction, KnownPicture {
  /** Milliseconds since 1970. Corrections are learned in the order of creation. */
  createdAt: number;
  updatedAt: number;
}

export interface StoredExemplar extends Exemplar {
  /** "pending" once the adapter has been reset, until this correction is learned again. */
  outcome: "learned" | "rolledBack" | "pending";
}

export interface StoredTraining extends Training {
  id: "current";
  /** The model that the lessons and the adapter were computed with. */
  modelVersion?: string;
  /** Changes at every reset, so an update that began before it is thrown away. */
  epoch: string;
}

/** `corrections` and `pictures` are the user's data. `lessons` and `training` are caches of them. */
export const database = new Dexie("altogether") as Dexie & {
  corrections: EntityTable<StoredCorrection, "id">;
  pictures: EntityTable<{ id: string; jpeg: Blob }, "id">;
  lessons: EntityTable<StoredExemplar, "id">;
  training: EntityTable<StoredTraining, "id">;
};

database.version(1).stores({ corrections: "id, createdAt", pictures: "id", lessons: "id", training: "id" });

export const atomically = <Result>(work: () => Promise<Result>): Promise<Result> =>
  database.transaction("rw", database.tables, work);
