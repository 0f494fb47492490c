import sharp from "sharp";
import { JPEG_QUALITY, type Picture } from "../image/picture.ts";
import type { Example } from "../learning/adapter/examples.ts";
import {
  NO_HABITS,
  outdated,
  thumbnailOf,
  touched,
  type CorrectionStore,
  type Habits,
  type Learned,
  type LearningState,
  type Lesson,
  type StoredCorrection,
} from "../learning/store.ts";
import { readPicture } from "./picture-file.ts";

/** Corrections that last as long as the process. Pictures go through JPEG, as they do in the extension. */
export class MemoryStore implements CorrectionStore {
  private readonly corrections = new Map<string, StoredCorrection>();
  private readonly pictures = new Map<string, Buffer>();
  private readonly lessons = new Map<string, Lesson>();
  private readonly examples = new Map<string, Example[]>();
  private habits = NO_HABITS;

  async read(): Promise<LearningState> {
    return { ids: [...this.corrections.keys()], lessons: [...this.lessons.values()], habits: this.habits };
  }

  async get(id: string): Promise<StoredCorrection | undefined> {
    return this.corrections.get(id);
  }

  async near(): Promise<StoredCorrection[]> {
    return [...this.corrections.values()];
  }

  pictureOf(id: string): Promise<Picture> {
    return readPicture(this.pictures.get(id)!);
  }

  async examplesOf(id: string): Promise<Example[]> {
    return this.examples.get(id) ?? [];
  }

  async put(correction: StoredCorrection, picture: Picture): Promise<void> {
    const { id } = correction;
    const { width, height, data } = thumbnailOf(picture);
    const image = sharp(data, { raw: { width, height, channels: 4 } });
    this.pictures.set(id, await image.jpeg({ quality: JPEG_QUALITY }).toBuffer());
    this.corrections.set(id, touched(correction));
    if (this.lessons.has(id)) this.lessons.set(id, outdated(this.lessons.get(id)!, correction));
  }

  async saveLearned({ lesson, examples, word, variants }: Learned): Promise<void> {
    this.corrections.set(lesson.id, { ...this.corrections.get(lesson.id)!, word, variants });
    this.lessons.set(lesson.id, lesson);
    this.examples.set(lesson.id, examples);
  }

  async saveHabits(habits: Habits): Promise<void> {
    this.habits = habits;
  }
}
