import sharp from "sharp";
import { JPEG_QUALITY, type Picture } from "../image/picture.ts";
import type { Learned } from "../learning/learner.ts";
import {
  correctionOf,
  thumbnailOf,
  type CorrectionStore,
  type LearningState,
  type StoredCorrection,
  type StoredTraining,
} from "../learning/store.ts";
import type { Feedback } from "../shared/correction.ts";
import type { Description } from "../shared/description.ts";
import { readPicture } from "./picture-file.ts";

/** Corrections that last as long as the process. Pictures go through JPEG, as they do in the extension. */
export class MemoryStore implements CorrectionStore {
  private state: LearningState = { corrections: [], exemplars: [] };
  private readonly pictures = new Map<string, Buffer>();

  async read(): Promise<LearningState> {
    return this.state;
  }

  async pictureOf(id: string): Promise<Picture> {
    return readPicture(this.pictures.get(id)!);
  }

  async add(picture: Picture, feedback: Feedback, original: Description): Promise<void> {
    const { corrections, exemplars, training } = this.state;
    // The id seeds the variants, so a count makes a run repeatable.
    const correction = await correctionOf(
      { picture, feedback, original },
      { corrections, pictureOf: (id) => this.pictureOf(id) },
      String(corrections.length),
    );
    const { width, height, data } = thumbnailOf(picture);
    const image = sharp(data, { raw: { width, height, channels: 4 } });
    this.pictures.set(correction.id, await image.jpeg({ quality: JPEG_QUALITY }).toBuffer());
    const earlier = corrections.findIndex(({ id }) => id === correction.id);
    const untrained = { replay: [], epoch: crypto.randomUUID() };
    // A LoRA cannot forget one example, so replacing a correction starts it again.
    this.state =
      earlier < 0
        ? { corrections: [...corrections, correction], exemplars, training: training ?? untrained }
        : { corrections: corrections.with(earlier, correction), exemplars: [], training: untrained };
  }

  async saveLearned(_: StoredCorrection, before: StoredTraining, { exemplar, training }: Learned): Promise<void> {
    const exemplars = [...this.state.exemplars, exemplar];
    this.state = { ...this.state, exemplars, training: { ...before, ...training } };
  }
}
