/** Joins the learner to the database: what is stored gets learned, and what is learned gets stored. */
import { once } from "es-toolkit";
import { pictureFrom } from "../browser/canvas.ts";
import { modelFiles } from "../browser/model-files.ts";
import type { CorrectedPicture } from "../learning/correction.ts";
import { describeAsTaught } from "../learning/known.ts";
import { Learner, type Method } from "../learning/learner.ts";
import { sha256 } from "../models/hub.ts";
import { shelfName, TRAINED } from "../models/packs.ts";
import type { Runtime } from "../networks/runtime.ts";
import type { Describer, Description, Sight, Style } from "../pipeline/describer.ts";
import {
  atomically,
  database,
  type StoredCorrection,
  type StoredLesson,
  type StoredTraining,
} from "../storage/database.ts";

interface Memory {
  corrections: StoredCorrection[];
  lessons: StoredLesson[];
  training?: StoredTraining;
}

const modelVersion = once(async (): Promise<string> => {
  const files = await Promise.all(TRAINED.map(modelFiles));
  return sha256(await new Blob([shelfName("decoder.int8"), ...files]).arrayBuffer());
});

export class Tutor {
  private memory?: Promise<Memory>;
  private learner?: Promise<Learner>;

  constructor(
    private readonly runtime: Runtime,
    private readonly describer: Describer,
    private readonly pause: () => Promise<void>,
  ) {}

  reload(): void {
    this.memory = undefined;
  }

  async apply(sight: Sight): Promise<Sight> {
    const { lessons, training } = await this.recall();
    return lessons.length ? (await this.loadLearner()).apply(sight, lessons, training?.weights) : sight;
  }

  async describe(sight: Sight, style: Style): Promise<Description | undefined> {
    return describeAsTaught(this.describer, sight, await this.apply(sight), (await this.recall()).corrections, style);
  }

  async learnNext(method: Method): Promise<boolean> {
    const { corrections, lessons, training } = await this.recall();
    const done = new Set(lessons.filter(({ outcome }) => outcome !== "pending").map(({ id }) => id));
    const next = corrections.find(({ id }) => !done.has(id));
    if (!next || !training) {
      await (await this.learner)?.rest();
      return false;
    }
    await this.pause();
    const correction = await withPicture(next);
    if (correction) await this.learn(correction, corrections, training, method);
    this.reload();
    return true;
  }

  private async learn(
    correction: CorrectedPicture & StoredCorrection,
    all: StoredCorrection[],
    before: StoredTraining,
    method: Method,
  ): Promise<void> {
    const { id, updatedAt } = correction;
    const sight = await this.describer.look(correction.picture);
    const learned = await (
      await this.loadLearner()
    ).learn(correction, sight, before, {
      method,
      pause: this.pause,
      partner: (wanted) => withPicture(all.findLast((other) => (wanted ? other.id === wanted : other.id !== id))),
    });
    // One transaction, so closing the browser loses no more than the time spent on this update.
    await atomically(async () => {
      const [stored, training] = [await database.corrections.get(id), await database.training.get("current")];
      if (stored?.updatedAt !== updatedAt || training?.epoch !== before.epoch) return;
      await database.corrections.update(id, { variants: learned.variants });
      await database.lessons.put({ ...learned.lesson, outcome: learned.rolledBack ? "rolledBack" : "learned" });
      await database.training.put({ ...training, ...learned.training });
    });
  }

  private loadLearner(): Promise<Learner> {
    return (this.learner ??= Learner.load(this.runtime, modelFiles, this.describer));
  }

  private recall(): Promise<Memory> {
    return (this.memory ??= readMemory());
  }
}

async function readMemory(): Promise<Memory> {
  if (!(await database.corrections.count())) return { corrections: [], lessons: [] };
  const version = await modelVersion();
  return atomically(async () => {
    if ((await database.training.get("current"))?.modelVersion !== version) {
      await database.lessons.clear();
      await database.training.put({ id: "current", modelVersion: version, epoch: crypto.randomUUID(), replay: [] });
    }
    return {
      corrections: await database.corrections.orderBy("createdAt").toArray(),
      lessons: await database.lessons.toArray(),
      training: await database.training.get("current"),
    };
  });
}

/** Nothing if it has been deleted meanwhile. */
async function withPicture(correction?: StoredCorrection): Promise<(CorrectedPicture & StoredCorrection) | undefined> {
  const stored = correction && (await database.pictures.get(correction.id));
  return stored && { ...correction, picture: await pictureFrom(stored.jpeg) };
}
