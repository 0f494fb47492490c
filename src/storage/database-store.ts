/** The database, as the learning driver sees it. */
import { once } from "es-toolkit";
import { pictureFrom } from "../browser/canvas.ts";
import { modelFiles } from "../browser/model-files.ts";
import type { CorrectionStore } from "../learning/store.ts";
import { TRAINED_NAMES } from "../models/base/files.ts";
import { sha256 } from "../models/base/hub.ts";
import { storedName } from "../models/packs.ts";
import { atomically, database } from "./database.ts";

const modelVersion = once(async (): Promise<string> => {
  const files = await Promise.all(TRAINED_NAMES.map(modelFiles));
  return sha256(await new Blob([storedName("decoder.int8"), ...files]).arrayBuffer());
});

export const databaseStore: CorrectionStore = {
  /** What was learned with another model is dropped here, and so gets learned again. */
  async read() {
    if (!(await database.corrections.count())) return { corrections: [], exemplars: [] };
    const version = await modelVersion();
    return atomically(async () => {
      if ((await database.training.get("current"))?.modelVersion !== version) {
        await database.lessons.clear();
        await database.training.put({ id: "current", modelVersion: version, epoch: crypto.randomUUID(), replay: [] });
      }
      return {
        corrections: await database.corrections.orderBy("createdAt").toArray(),
        exemplars: await database.lessons.toArray(),
        training: await database.training.get("current"),
      };
    });
  },

  async pictureOf(id) {
    const stored = await database.pictures.get(id);
    return stored && pictureFrom(stored.jpeg);
  },

  // One transaction, so closing the browser loses no more than the time spent on this update.
  saveLearned: ({ id, updatedAt }, before, learned) =>
    atomically(async () => {
      const [stored, training] = [await database.corrections.get(id), await database.training.get("current")];
      if (stored?.updatedAt !== updatedAt || training?.epoch !== before.epoch) return;
      await database.corrections.update(id, { variants: learned.variants });
      await database.lessons.put(learned.exemplar);
      await database.training.put({ ...training, ...learned.training });
    }),
};
