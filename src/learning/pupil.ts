import type { Describer, Description, Sight, Style } from "../pipeline/describer.ts";
import { DEFAULT_DETAIL } from "../shared/limits.ts";
import type { CorrectedPicture, Feedback } from "./correction.ts";
import { describeAsTaught, type Known } from "./known.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { DEFAULT_METHOD, type Learner, type Method, type Training } from "./learner.ts";
import type { Lesson } from "./recognition.ts";

/** Learns in memory only, for `describe --teach` and the evaluation. */
export class Pupil {
  readonly lessons: Lesson[] = [];
  training: Training = { replay: [] };
  rolledBack = 0;
  private readonly corrections: (CorrectedPicture & Known)[] = [];

  constructor(
    private readonly describer: Describer,
    private readonly learner: Learner,
    private readonly method: Method = DEFAULT_METHOD,
  ) {}

  async teach(sight: Sight, feedback: Feedback): Promise<void> {
    const { picture } = sight;
    const { caption: original, imageText } = await this.describer.describe(sight, {
      detail: DEFAULT_DETAIL,
      guessGender: false,
    });
    const id = String(this.corrections.length);
    const correction = {
      ...feedback,
      id,
      picture,
      original,
      imageText,
      pinned: false,
      fingerprint: fingerprintOf(picture),
    };
    const learned = await this.learner.learn(correction, sight, this.training, {
      method: this.method,
      partner: async (wanted) => this.corrections.findLast((other) => !wanted || other.id === wanted),
    });
    this.corrections.push(correction);
    this.lessons.push(learned.lesson);
    this.training = learned.training;
    this.rolledBack += Number(learned.rolledBack);
  }

  /** Nothing where the teaching does not touch this picture. */
  describe(sight: Sight, style: Style): Promise<Description | undefined> {
    const taught = this.learner.apply(sight, this.lessons, this.training.weights);
    return describeAsTaught(this.describer, sight, taught, this.corrections, style);
  }
}
