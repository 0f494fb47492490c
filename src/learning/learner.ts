/** Learns from one correction, whatever the others are. It stores nothing itself. */
import { pick } from "es-toolkit";
import { wordsOf } from "../english/words.ts";
import { crop, toView } from "../image/framing.ts";
import type { ModelFiles } from "../models/base/files.ts";
import { withRewriter } from "../models/t5/rewriter.ts";
import type { Runtime } from "../onnx/runtime.ts";
import type { Analysis } from "../pipeline/analysis/analysis.ts";
import type { Describer } from "../pipeline/describe.ts";
import { nameOf } from "../pipeline/regions/region.ts";
import type { CorrectedPicture, Variant } from "../shared/correction.ts";
import { Random, seedOf } from "../shared/random.ts";
import type { Augmentation } from "../shared/settings.ts";
import { tokensOf } from "./adapter/adapter.ts";
import { stepsOf, type Example } from "./adapter/examples.ts";
import { openingOf } from "./adapter/opening.ts";
import { pictureOfVariant, toppedUp, weighted } from "./augment/variants.ts";
import { changesIn } from "./selection/preferences.ts";
import type { Learned, StoredCorrection } from "./store.ts";
import type { Recogniser } from "./words/recognition.ts";
import { subjectOf } from "./words/subject.ts";
import { wordOf } from "./words/suggest.ts";

export interface LearnOptions {
  augment: Augmentation[];
  /** Its examples from before it was changed, so that a rating redoes none of them. */
  known: Example[];
  /** Another stored correction: the one with this id, or any. */
  partner(id?: string): Promise<CorrectedPicture | undefined>;
  pause(): Promise<void>;
}

/** A caption with fewer known words than this is in another language, and shows no habit that we could follow. */
const ENGLISH_SHARE = 0.6;
/** Enough to tell "A cat" from "A photo of". */
const FIRST_TOKENS = 2;

export class Learner {
  constructor(
    private readonly runtime: Runtime,
    private readonly files: ModelFiles,
    private readonly describer: Describer,
  ) {}

  async learn(
    stored: StoredCorrection & CorrectedPicture,
    recogniser: Recogniser,
    options: LearnOptions,
  ): Promise<Learned> {
    const { describer } = this;
    const word = stored.word === undefined ? wordOf(stored, describer) : stored.word;
    const correction = { ...stored, word };
    const analysis = await describer.analyse(correction.picture);
    const subject = subjectOf(correction, analysis, describer);
    const words = wordsOf(correction.caption);
    const isEnglish = words.filter((own) => describer.vocabulary.common.has(own)).length > ENGLISH_SHARE * words.length;
    // Other kinds of picture are worded by rule.
    const showsWording = isEnglish && !analysis.appearance.fine;
    const variants = showsWording ? await this.variantsOf(correction, analysis, options) : correction.variants;
    return {
      lesson: {
        ...pick(correction, ["id", "createdAt", "updatedAt", "pinned"]),
        outcome: "learned",
        exemplars: await recogniser.exemplarsOf(correction, subject, analysis),
        changes: isEnglish ? changesIn(correction, nameOf(subject), analysis, describer) : {},
      },
      examples: showsWording ? await this.examplesOf({ ...correction, variants }, analysis, options) : [],
      word,
      variants,
    };
  }

  private async variantsOf(
    correction: CorrectedPicture,
    { appearance }: Analysis,
    { augment, partner, pause }: LearnOptions,
  ): Promise<Variant[] | undefined> {
    if (!augment.length) return correction.variants;
    return toppedUp(correction, {
      ...pick(this.describer, ["lexicon", "vocabulary"]),
      kinds: augment,
      holdsText: appearance.text !== "none",
      random: new Random(seedOf(correction.id)),
      partner: await partner(),
      withRewriter: (work) =>
        withRewriter(this.runtime, this.files, (rewrite) =>
          work((...prompt) => pause().then(() => rewrite(...prompt))),
        ),
    });
  }

  private async examplesOf(
    correction: CorrectedPicture,
    analysis: Analysis,
    options: LearnOptions,
  ): Promise<Example[]> {
    const { caption, original, word, box, variants = [] } = correction;
    const examples: Example[] = [];
    for (const { variant, weight } of [{ variant: undefined, weight: 1 }, ...weighted(variants)]) {
      const key = JSON.stringify([variant?.caption ?? caption, original, word, box, variant?.seed]);
      const example =
        options.known.find((own) => own.key === key) ?? (await this.exampleOf(correction, analysis, options, variant));
      if (example) examples.push({ ...example, key, weight });
    }
    return examples;
  }

  /** Nothing for a CutMix variant whose partner is gone. */
  private async exampleOf(
    correction: CorrectedPicture,
    { picture, view, image }: Analysis,
    { partner, pause }: LearnOptions,
    variant?: Variant,
  ): Promise<Pick<Example, "opening" | "steps"> | undefined> {
    const { model } = this.describer;
    const other = variant?.partner ? await partner(variant.partner) : undefined;
    const seen = { picture: crop(picture, view), box: correction.box && toView(correction.box, view) };
    const changed = variant && pictureOfVariant(variant, seen, other?.picture);
    if (variant?.partner && !changed) return undefined;
    const tokens = changed ? (await pause().then(() => model.encode(changed, "low"))).tokens : image;
    const { caption } = variant ?? correction;
    const opening = openingOf({ ...correction, caption }, this.describer);
    const ids = opening ? tokensOf(opening, model) : model.tokenizer.encode(` ${caption}`).slice(0, FIRST_TOKENS);
    await pause();
    return { opening, steps: (await stepsOf([ids], tokens, model))[0] };
  }
}
