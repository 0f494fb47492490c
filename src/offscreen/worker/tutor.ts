/** Joins the learner to the database: what is stored gets learned, and what is learned gets stored. */
import { once } from "es-toolkit";
import { pictureFrom } from "../../browser/canvas.ts";
import { modelFiles } from "../../browser/model-files.ts";
import { describeAsTaught } from "../../learning/exact/match.ts";
import { Learner, type Method } from "../../learning/learner.ts";
import { sha256 } from "../../models/base/hub.ts";
import { storedName, TRAINED } from "../../models/packs.ts";
import type { Runtime } from "../../onnx/runtime.ts";
import type { Analysis, Describer, Description, Style } from "../../pipeline/describe.ts";
import type { CorrectedPicture } from "../../shared/correction.ts";
import { atomically, database, type StoredCorrection, type StoredExemplar, type StoredTraining } from "../../storage/database.ts";

interface Memory {
  corrections: StoredCorrection[];
  lessons: StoredExemplar[];
  training?: StoredTraining;
}

const modelVersion = once(async (): Promise<string> => {
  const files = await Promise.all(TRAINED.map(modelFiles));
  return sha256(await new Blob([storedName("decoder.int8"), ...files]).arrayBuffer());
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

  async apply(analysis: Analysis): Promise<Analysis> {
    const { lessons, training } = await this.recall();
    return lessons.length ? (await this.loadLearner()).apply(analysis, lessons, training?.weights) : analysis;
  }

  async describe(analysis: Analysis, style: Style): Promise<Description | undefined> {
    return describeAsTaught(this.describer, analysis, await this.apply(analysis), (await this.recall()).corrections, style);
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
    const analysis = await this.describer.look(correction.picture);
    const learned = await (
      await this.loadLearner()
    ).learn(correction, analysis, before, {
      method,
      pause: this.pause,
      partner: (wanted) => withPicture(all.findLast((other) => (wanted ? other.id === wanted : other.id !== id))),
    });
    // One transaction, so closing the browser loses no more than the time spent on this update.
    await atomically(async () => {
      const [stored, training] = [await database.corrections.get(id), await database.training.get("current")];
      if (stored?.updatedAt !== updatedAt || training?.epoch !== before.epoch) return;
      await database.corrections.update(id, { variants: learned.variants });
      await database.lessons.put({ ...learned.exemplar, outcome: learned.rolledBack ? "rolledBack" : "learned" });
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
