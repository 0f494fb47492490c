/** The database, as the learning driver sees it. */
import { once } from "es-toolkit";
import { pictureFrom } from "../browser/canvas.ts";
import { modelFiles } from "../browser/model-files.ts";
import { SHADE_TOLERANCE } from "../learning/exact/fingerprint.ts";
import { NO_HABITS, type CorrectionStore } from "../learning/store.ts";
import { TRAINED_NAMES } from "../models/base/files.ts";
import { sha256 } from "../models/base/hub.ts";
import { storedName } from "../models/packs.ts";
import { atomically, database, indexed } from "./database.ts";

const modelVersion = once(async (): Promise<string> => {
  const files = await Promise.all(TRAINED_NAMES.map(modelFiles));
  return sha256(await new Blob([storedName("decoder.int8"), ...files]).arrayBuffer());
});

export const databaseStore: CorrectionStore = {
  /** What was learned with another model is dropped here, and so gets learned again. */
  async read() {
    if (!(await database.corrections.count())) return { ids: [], lessons: [], habits: NO_HABITS };
    const version = await modelVersion();
    return atomically(async () => {
      if ((await database.training.get("current"))?.modelVersion !== version) {
        await Promise.all([database.lessons.clear(), database.examples.clear()]);
        await database.training.put({ id: "current", modelVersion: version, habits: NO_HABITS });
      }
      return {
        ids: await database.corrections.orderBy("createdAt").primaryKeys(),
        lessons: await database.lessons.toArray(),
        habits: (await database.training.get("current"))!.habits,
      };
    });
  },

  get: (id) => database.corrections.get(id),

  near: (shade) =>
    database.corrections
      .where("shade")
      .between(shade - SHADE_TOLERANCE, shade + SHADE_TOLERANCE)
      .toArray(),

  async pictureOf(id) {
    const stored = await database.pictures.get(id);
    return stored && pictureFrom(stored.jpeg);
  },

  examplesOf: async (id) => (await database.examples.get(id))?.examples ?? [],

  // One transaction, so closing the browser loses no more than the time spent on this correction.
  saveLearned: ({ lesson, examples, word, variants }) =>
    atomically(async () => {
      const stored = await database.corrections.get(lesson.id);
      if (stored?.updatedAt !== lesson.updatedAt) return;
      await database.corrections.put(indexed({ ...stored, word, variants }));
      await database.lessons.put(lesson);
      await database.examples.put({ id: lesson.id, examples });
    }),

  saveHabits: async (habits) => void (await database.training.update("current", { habits })),
};
