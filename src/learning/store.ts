/** Where corrections and what was learned from them are kept: IndexedDB in the extension, and memory in Node. */
import { resize, type Picture } from "../image/picture.ts";
import type { Correction, Variant } from "../shared/correction.ts";
import type { Adapter } from "./adapter/adapter.ts";
import type { Example } from "./adapter/examples.ts";
import type { KnownPicture, KnownPictures } from "./exact/match.ts";
import type { Changes, Preferences } from "./selection/preferences.ts";
import type { Exemplar } from "./words/recognition.ts";

export interface StoredCorrection extends Correction, KnownPicture {
  /** Milliseconds since 1970. */
  createdAt: number;
}

/** What one correction gives, whatever the others are. It is small, so all are held in memory. */
export interface Lesson extends Pick<StoredCorrection, "id" | "createdAt" | "updatedAt" | "pinned"> {
  /** "pending" once the correction has changed. What still holds stays in use meanwhile. */
  outcome: "learned" | "pending" | "failed";
  exemplars: Exemplar[];
  changes: Changes;
}

export interface Learned {
  lesson: Lesson;
  /** For the adapter. They are read only for the corrections that are replayed. */
  examples: Example[];
  word: Correction["word"];
  variants?: Variant[];
}

/** What the user keeps changing, across corrections. */
export interface Habits {
  /** The lessons that they were fitted on, each with its time. */
  basis: string[];
  preferences: Preferences;
  adapter?: Adapter;
}

export const NO_HABITS: Habits = { basis: [], preferences: {} };

export interface LearningState {
  /** Of all corrections, oldest first. */
  ids: string[];
  lessons: Lesson[];
  habits: Habits;
}

export interface CorrectionStore extends KnownPictures<StoredCorrection> {
  read(): Promise<LearningState>;
  get(id: string): Promise<StoredCorrection | undefined>;
  examplesOf(id: string): Promise<Example[]>;
  /** Writes all or nothing, and nothing if the correction has changed since it was read. */
  saveLearned(learned: Learned): Promise<void>;
  saveHabits(habits: Habits): Promise<void>;
}

/** Twice the side of low resolution, which leaves room for rotation and for a later model. */
const STORED_PIXELS = 512 * 512;

/** The picture at the size at which it is stored. */
export function thumbnailOf(picture: Picture): Picture {
  const scale = Math.min(1, Math.sqrt(STORED_PIXELS / (picture.width * picture.height)));
  return resize(picture, Math.ceil(picture.width * scale), Math.ceil(picture.height * scale));
}

/** Newest first, so that a new correction does not wait for an import. */
export function unlearned({ ids, lessons }: LearningState): string[] {
  const done = new Set(lessons.filter(({ outcome }) => outcome !== "pending").map(({ id }) => id));
  return ids.filter((id) => !done.has(id)).reverse();
}

/** What stays in use of a lesson until its changed correction is learned again. A word that was taken out goes at once. */
export const outdated = (lesson: Lesson, { word, denied }: Correction): Lesson => ({
  ...lesson,
  outcome: "pending",
  exemplars: lesson.exemplars.filter((own) =>
    own.denied ? own.denied.every((text) => denied?.includes(text)) : !own.word || own.word.text === word?.text,
  ),
});

/** Later than the last edit, even if the clock has gone back. */
export const touched = (correction: StoredCorrection): StoredCorrection => ({
  ...correction,
  updatedAt: Math.max(Date.now(), correction.updatedAt + 1),
});
