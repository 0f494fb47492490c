/** Learns what a store holds, and describes with it. The extension, the command line and the evaluation all run this. */
import { identity, isEqual, once, pick } from "es-toolkit";
import type { ModelFiles } from "../models/base/files.ts";
import type { Runtime } from "../onnx/runtime.ts";
import type { Analysis } from "../pipeline/analysis/analysis.ts";
import { withReading } from "../pipeline/assemble.ts";
import type { Describer } from "../pipeline/describe.ts";
import { plainText, type Reading } from "../pipeline/text/reading.ts";
import type { CorrectedPicture } from "../shared/correction.ts";
import type { Description, JobOptions, Style } from "../shared/description.ts";
import { codeOf } from "../shared/failure.ts";
import type { Augmentation } from "../shared/settings.ts";
import { chooseOpening } from "./adapter/adapter.ts";
import { fitAdapter } from "./adapter/fit.ts";
import { withOpening } from "./adapter/opening.ts";
import { replayed } from "./adapter/replay.ts";
import { findExactMatch, twinsOf } from "./exact/match.ts";
import { Learner } from "./learner.ts";
import { ownDescription } from "./own-description.ts";
import { preferencesOf, withPreferences } from "./selection/preferences.ts";
import { unlearned, type CorrectionStore, type LearningState, type Lesson, type StoredCorrection } from "./store.ts";
import { Recogniser } from "./words/recognition.ts";

export interface Models {
  runtime: Runtime;
  files: ModelFiles;
  describer: Describer;
}

/** Each can be used alone, so that it can be measured apart. */
export const MECHANISMS = ["exact", "words", "selection", "adapter"] as const;
export type Mechanism = (typeof MECHANISMS)[number];

export interface Method {
  /** Without it, habits are fitted on the latest corrections alone. */
  replay: boolean;
  augment: Augmentation[];
}

export class LearningDriver {
  private state?: Promise<LearningState>;
  private readonly recogniser = once(() => Recogniser.load(this.models.files, this.models.describer.lexicon));

  constructor(
    private readonly store: CorrectionStore,
    private readonly models: Models,
    /** Awaited between steps of learning, so that describing can go first. */
    private readonly pause: () => Promise<void> = async () => {},
  ) {}

  /** To be called when anything else has changed the store. */
  reload(): void {
    this.state = undefined;
  }

  /** The analysis as the user's teaching changes it. Where nothing applies it is the very same object. */
  async apply(analysis: Analysis, using: readonly Mechanism[] = MECHANISMS): Promise<Analysis> {
    const { lessons, habits } = await this.read();
    if (!lessons.length || analysis.appearance.flaw) return analysis;
    let taught = analysis;
    if (using.includes("words")) {
      // A denial holds for its own picture before it is learned.
      const denied = (await twinsOf(analysis.picture, this.store)).flatMap((twin) => twin.denied ?? []);
      const exemplars = lessons.flatMap((lesson) => lesson.exemplars);
      taught = await (await this.recogniser()).apply(taught, exemplars, denied);
    }
    if (using.includes("selection"))
      taught = withPreferences(taught, habits.preferences, this.models.describer.lexicon);
    const { adapter, basis } = habits;
    // Other kinds of picture open with their kind.
    if (!using.includes("adapter") || !adapter || analysis.appearance.fine) return taught;
    const { model } = this.models.describer;
    const opening = await analysis.remember(`opening ${basis}`, () => chooseOpening(adapter, analysis.image, model));
    const { inUsersWords = identity } = taught;
    return opening ? { ...taught, inUsersWords: (parts) => inUsersWords(withOpening(parts, opening)) } : taught;
  }

  /** The user's own words for a picture that they corrected, the taught model's for another, and else nothing. */
  async describe(
    analysis: Analysis,
    style: Style,
    { signal, using = MECHANISMS }: JobOptions & { using?: readonly Mechanism[] } = {},
  ): Promise<Description | undefined> {
    if (!(await this.read()).ids.length) return undefined;
    const { describer } = this.models;
    const read = (): Promise<Reading> => analysis.text({ signal, languages: style.languages });
    const seen = {
      picture: analysis.picture,
      hasText: analysis.appearance.text === "likely",
      text: async () => plainText(await read()),
    };
    const correction = using.includes("exact") ? await findExactMatch(seen, this.store) : undefined;
    // The user's caption stays as they wrote it, with no admission of ours.
    if (correction?.caption)
      return withReading(ownDescription(correction, analysis, describer), { ...(await read()), unreadable: false });
    const taught = await this.apply(analysis, using);
    return taught === analysis ? undefined : describer.describe(taught, style, { signal });
  }

  /** Learns one correction, or when none is left, the habits that they show. False when there was nothing to do. */
  async learnNext({ replay, augment }: Method): Promise<boolean> {
    const state = await this.read();
    const [id] = unlearned(state);
    const worked = id ? await this.learn(id, state, augment).then(() => true) : await this.fitHabits(state, replay);
    if (worked) this.reload();
    return worked;
  }

  private async learn(id: string, { ids }: LearningState, augment: Augmentation[]): Promise<void> {
    await this.pause();
    const stored = await this.store.get(id);
    if (!stored) return;
    const { runtime, files, describer } = this.models;
    const partner = async (other = ids.findLast((own) => own !== id)): Promise<CorrectedPicture | undefined> =>
      this.withPicture(other ? await this.store.get(other) : undefined);
    const options = { augment, partner, pause: this.pause, known: await this.store.examplesOf(id) };
    try {
      const [correction, recogniser] = [(await this.withPicture(stored))!, await this.recogniser()];
      await this.store.saveLearned(await new Learner(runtime, files, describer).learn(correction, recogniser, options));
    } catch (error) {
      // A lack of memory is no fault of this correction.
      if (codeOf(error) === "failNoMemory") throw error;
      // It is marked, or it would be tried first at every start and hold up all the others.
      console.error(error);
      const lesson = { ...pick(stored, ["id", "createdAt", "updatedAt", "pinned"]), exemplars: [], changes: {} };
      const { word, variants } = stored;
      await this.store.saveLearned({ word, variants, lesson: { ...lesson, outcome: "failed" }, examples: [] });
    }
  }

  /** They are fitted afresh each time, so nothing stays of a correction that was changed or deleted. */
  private async fitHabits({ lessons, habits }: LearningState, replay: boolean): Promise<boolean> {
    const versionOf = ({ id, updatedAt }: Lesson): string => `${id} ${updatedAt}`;
    const learned = lessons.filter(({ outcome }) => outcome === "learned");
    const basis = (replay ? replayed(learned) : learned).map(versionOf);
    if (isEqual(basis, habits.basis)) return false;
    const used = replayed(replay ? learned : learned.filter((lesson) => !habits.basis.includes(versionOf(lesson))));
    const examples = await Promise.all(used.map(({ id }) => this.store.examplesOf(id)));
    await this.store.saveHabits({
      basis,
      preferences: preferencesOf(used.map(({ changes }) => changes)),
      adapter: await fitAdapter(
        this.models.runtime,
        examples.filter(({ length }) => length),
        this.pause,
      ),
    });
    return true;
  }

  private async withPicture(correction?: StoredCorrection): Promise<(StoredCorrection & CorrectedPicture) | undefined> {
    const picture = correction && (await this.store.pictureOf(correction.id));
    return picture && { ...correction, picture };
  }

  private read(): Promise<LearningState> {
    return (this.state ??= this.store.read());
  }
}
