/** Learns corrections one at a time, and applies what it has learned to new pictures. It stores nothing itself. */
import { crop, toView } from "../image/framing.ts";
import { WHOLE } from "../image/geometry.ts";
import { trainedFile, type ModelFiles } from "../models/base/files.ts";
import { withRewriter } from "../models/t5/rewriter.ts";
import type { Runtime } from "../onnx/runtime.ts";
import type { Weights } from "../onnx/tensor.ts";
import type { Analysis } from "../pipeline/analysis/analysis.ts";
import type { Describer } from "../pipeline/describe.ts";
import type { CorrectedPicture, Variant } from "../shared/correction.ts";
import { Random } from "../shared/random.ts";
import { DEFAULT_SETTINGS, type Augmentation } from "../shared/settings.ts";
import { readAnchors } from "./adapter/anchors.ts";
import { moved, targetCaption, type Example } from "./adapter/examples.ts";
import { remember, type ReplayItem } from "./adapter/replay.ts";
import { Updater } from "./adapter/update.ts";
import { chooseVariants, pictureOfVariant, weighted } from "./augment/variants.ts";
import { visualFeaturesOf, type Norms } from "./words/likeness.ts";
import { recognise, type Exemplar } from "./words/recognition.ts";
import { findTaughtTerm, type TaughtTerm } from "./words/term.ts";

/** The user's LoRA with its replay buffer. Both can be rebuilt from the corrections. */
export interface Training {
  weights?: Weights;
  replay: ReplayItem[];
}

export interface Method {
  replay: boolean;
  augment: Augmentation[];
}

export const DEFAULT_METHOD: Method = { replay: true, augment: DEFAULT_SETTINGS.augment };

export interface LearnOptions {
  method: Method;
  /** Another stored correction: the one with this id, or any. */
  partner(id?: string): Promise<CorrectedPicture | undefined>;
  pause(): Promise<void>;
}

export interface Learned {
  exemplar: Exemplar & { outcome: "learned" | "rolledBack" };
  training: Training;
  variants: Variant[];
}

export class Learner {
  private updater?: Promise<Updater>;

  private constructor(
    private readonly runtime: Runtime,
    private readonly files: ModelFiles,
    private readonly describer: Describer,
    private readonly anchors: Example[],
    private readonly norms: Norms,
  ) {}

  static async load(runtime: Runtime, files: ModelFiles, describer: Describer): Promise<Learner> {
    const { anchors, norms } = readAnchors(await trainedFile(files, "anchors.safetensors"));
    return new Learner(runtime, files, describer, anchors, norms);
  }

  /** The analysis as the user's teaching changes it. Where nothing applies it is the very same object. */
  apply(analysis: Analysis, exemplars: Exemplar[], weights?: Weights): Analysis {
    if (!exemplars.length) return analysis;
    const { regions, presence, strength } = recognise(analysis, exemplars, this.norms);
    if (!regions[0]?.taught && !(strength && weights)) return analysis;
    return { ...analysis, regions, presence, user: weights && { weights, strength } };
  }

  async learn(
    correction: CorrectedPicture,
    analysis: Analysis,
    before: Training,
    options: LearnOptions,
  ): Promise<Learned> {
    const { method, pause } = options;
    const { id, pinned, box } = correction;
    const { lexicon, vocabulary } = this.describer;
    const random = new Random([...id].reduce((seed, letter) => (seed * 31 + letter.charCodeAt(0)) % 2 ** 30, 0));
    const taught = findTaughtTerm(
      { ...correction, box: box && toView(box, analysis.view) },
      analysis,
      lexicon,
      vocabulary,
    );
    const variants =
      correction.variants ??
      (await chooseVariants(correction, {
        kinds: method.augment,
        holdsText: analysis.appearance.text !== "none",
        lexicon,
        vocabulary,
        random,
        partner: await options.partner(),
        withRewriter: (work) =>
          withRewriter(this.runtime, this.files, (rewrite) =>
            work((...prompt) => pause().then(() => rewrite(...prompt))),
          ),
      }));

    const original: Example = {
      image: analysis.image,
      captions: [targetCaption(correction.caption, taught, analysis.regions, lexicon)],
    };
    const fresh = await this.augmented(original, analysis, taught, variants, options);
    const updater = await (this.updater ??= Updater.load(this.runtime, this.files, this.describer.model));
    const pools = method.replay ? [this.anchors, before.replay] : [];
    const { weights, loss } = await updater.update(before.weights, fresh, pools, random, pause);

    const { term, region } = taught;
    const scene = visualFeaturesOf(analysis, { box: WHOLE }, this.norms).shape;
    return {
      exemplar: {
        id,
        term,
        label: region.label,
        category: region.category,
        scene,
        outcome: weights ? "learned" : "rolledBack",
        ...visualFeaturesOf(analysis, region, this.norms),
      },
      training: {
        weights: weights ?? before.weights,
        replay: remember(before.replay, { ...original, id, scene, loss, pinned }),
      },
      variants,
    };
  }

  /** Frees the training graph, which holds a second copy of the decoder. */
  async release(): Promise<void> {
    const updater = await this.updater;
    this.updater = undefined;
    await updater?.release();
  }

  private async augmented(
    original: Example,
    analysis: Analysis,
    taught: TaughtTerm,
    variants: Variant[],
    { partner, pause }: LearnOptions,
  ): Promise<Example[]> {
    const { lexicon, model } = this.describer;
    const seen = { picture: crop(analysis.picture, analysis.view), box: taught.region.box };
    const examples = [{ ...original, captions: [...original.captions] }];
    for (const { variant, weight } of weighted(variants)) {
      const other = variant.partner ? await partner(variant.partner) : undefined;
      const changed = pictureOfVariant(variant, seen, other?.picture);
      if (changed) {
        await pause();
        const { tokens: image } = await model.encode(changed.picture, "low");
        const regions = other ? [] : analysis.regions.map((region) => moved(region, image, changed.move));
        const there = { ...taught, region: moved(taught.region, image, changed.move) };
        examples.push({ image, captions: [{ ...targetCaption(variant.caption, there, regions, lexicon), weight }] });
      } else if (!variant.partner) {
        examples[0].captions.push({ ...targetCaption(variant.caption, taught, analysis.regions, lexicon), weight });
      }
    }
    return examples;
  }
}
