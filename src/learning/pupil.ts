import type { Analysis, Describer, Description, Style } from "../pipeline/describe.ts";
import type { CorrectedPicture, Feedback } from "../shared/correction.ts";
import { DEFAULT_DETAIL } from "../shared/limits.ts";
import { fingerprintOf } from "./exact/fingerprint.ts";
import { describeAsTaught, type KnownPicture } from "./exact/match.ts";
import { DEFAULT_METHOD, type Learner, type Method, type Training } from "./learner.ts";
import type { Exemplar } from "./words/recognition.ts";

/** Learns in memory only, for `describe --teach` and the evaluation. */
export class Pupil {
  readonly lessons: Exemplar[] = [];
  training: Training = { replay: [] };
  rolledBack = 0;
  private readonly corrections: (CorrectedPicture & KnownPicture)[] = [];

  constructor(
    private readonly describer: Describer,
    private readonly learner: Learner,
    private readonly method: Method = DEFAULT_METHOD,
  ) {}

  async teach(analysis: Analysis, feedback: Feedback): Promise<void> {
    const { picture } = analysis;
    const { caption: original, imageText } = await this.describer.describe(analysis, {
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
    const learned = await this.learner.learn(correction, analysis, this.training, {
      method: this.method,
      partner: async (wanted) => this.corrections.findLast((other) => !wanted || other.id === wanted),
    });
    this.corrections.push(correction);
    this.lessons.push(learned.exemplar);
    this.training = learned.training;
    this.rolledBack += Number(learned.rolledBack);
  }

  /** Nothing where the teaching does not touch this picture. */
  describe(analysis: Analysis, style: Style): Promise<Description | undefined> {
    const taught = this.learner.apply(analysis, this.lessons, this.training.weights);
    return describeAsTaught(this.describer, analysis, taught, this.corrections, style);
  }
}
