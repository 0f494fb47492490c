/** Learns what a store holds, and describes with it. The extension, the command line and the evaluation all run this. */
import type { Analysis } from "../pipeline/analysis/analysis.ts";
import { withReading } from "../pipeline/assemble.ts";
import type { Describer } from "../pipeline/describe.ts";
import { plainText, type Reading } from "../pipeline/text/reading.ts";
import type { CorrectedPicture } from "../shared/correction.ts";
import type { Description, JobOptions, Style } from "../shared/description.ts";
import { findExactMatch, userDescription } from "./exact/match.ts";
import type { Learner, Method } from "./learner.ts";
import { unlearned, type CorrectionStore, type LearningState, type StoredCorrection } from "./store.ts";

export class LearningDriver {
  private state?: Promise<LearningState>;
  private learner?: Promise<Learner>;

  constructor(
    private readonly store: CorrectionStore,
    private readonly describer: Describer,
    private readonly loadLearner: () => Promise<Learner>,
    /** Awaited between steps of learning, so that describing can go first. */
    private readonly pause: () => Promise<void> = async () => {},
  ) {}

  /** To be called when anything else has changed the store. */
  reload(): void {
    this.state = undefined;
  }

  /** The analysis as the user's teaching changes it. Where nothing applies it is the very same object. */
  async apply(analysis: Analysis): Promise<Analysis> {
    const { exemplars, training } = await this.read();
    return exemplars.length ? (await this.getLearner()).apply(analysis, exemplars, training?.weights) : analysis;
  }

  /** The user's own words for a picture that they corrected, the taught model's for one like it, and else nothing. */
  async describe(analysis: Analysis, style: Style, { signal }: JobOptions = {}): Promise<Description | undefined> {
    const taught = await this.apply(analysis);
    const read = (): Promise<Reading> => analysis.text({ signal, languages: style.languages });
    const correction = await findExactMatch(
      {
        picture: analysis.picture,
        hasText: analysis.appearance.text === "likely",
        text: async () => plainText(await read()),
      },
      (await this.read()).corrections,
      (id) => this.store.pictureOf(id),
    );
    if (!correction) return taught === analysis ? undefined : this.describer.describe(taught, style, { signal });
    // The user's caption stays as they wrote it, with no admission of ours.
    return withReading(userDescription(correction, taught, this.describer.lexicon), {
      ...(await read()),
      unreadable: false,
    });
  }

  /** Learns the oldest correction that is still to be learned. When there is none, it frees memory and gives false. */
  async learnNext(method: Method): Promise<boolean> {
    const state = await this.read();
    const [next] = unlearned(state);
    if (!next) {
      await (await this.learner)?.release();
      return false;
    }
    await this.pause();
    const correction = await this.withPicture(next);
    if (correction) {
      const partner = (id?: string): Promise<CorrectedPicture | undefined> =>
        this.withPicture(state.corrections.findLast((other) => (id ? other.id === id : other !== next)));
      const [learner, analysis] = [await this.getLearner(), await this.describer.analyse(correction.picture)];
      const learned = await learner.learn(correction, analysis, state.training!, {
        method,
        partner,
        pause: this.pause,
      });
      await this.store.saveLearned(next, state.training!, learned);
    }
    this.reload();
    return true;
  }

  private async withPicture(correction?: StoredCorrection): Promise<CorrectedPicture | undefined> {
    const picture = correction && (await this.store.pictureOf(correction.id));
    return picture && { ...correction, picture };
  }

  private getLearner(): Promise<Learner> {
    return (this.learner ??= this.loadLearner());
  }

  private read(): Promise<LearningState> {
    return (this.state ??= this.store.read());
  }
}
