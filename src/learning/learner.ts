/** Learns corrections one at a time, and applies what it has learned to new pictures. It stores nothing itself. */
import { parseJson, type ModelFiles } from "../models/packs.ts";
import type { Runtime } from "../networks/runtime.ts";
import { Safetensors } from "../networks/safetensors.ts";
import type { Weights } from "../networks/tensor.ts";
import type { Describer, Sight } from "../pipeline/describer.ts";
import { crop, toView } from "../pipeline/framing.ts";
import { WHOLE } from "../pipeline/geometry.ts";
import { Random } from "../shared/random.ts";
import { DEFAULT_SETTINGS, type Augmentation } from "../shared/settings.ts";
import { readAnchors } from "./anchors.ts";
import { chooseVariants, pictureOfVariant, weighted } from "./augmentation.ts";
import type { CorrectedPicture, Variant } from "./correction.ts";
import { moved, scriptOf, type Example } from "./examples.ts";
import { lookOf, type Norms } from "./likeness.ts";
import { recognise, type Lesson } from "./recognition.ts";
import { remember, type Remembered } from "./replay.ts";
import { withRewriter } from "./rewriter.ts";
import { findSubject, type Subject } from "./subject.ts";
import { Updater } from "./update.ts";
import { vocabularyOf, type Vocabulary } from "./vocabulary.ts";

/** The user's adapter with its replay buffer. Both can be rebuilt from the corrections. */
export interface Training {
  weights?: Weights;
  replay: Remembered[];
}

export interface Method {
  replay: boolean;
  augment: Augmentation[];
}

export const DEFAULT_METHOD: Method = { replay: true, augment: DEFAULT_SETTINGS.augment };

export interface Surroundings {
  method?: Method;
  /** Another stored correction: the one with this id, or any. */
  partner?(id?: string): Promise<CorrectedPicture | undefined>;
  pause?(): Promise<void>;
}

export interface Learned {
  lesson: Lesson;
  training: Training;
  variants: Variant[];
  rolledBack: boolean;
}

export class Learner {
  private updater?: Promise<Updater>;

  private constructor(
    private readonly runtime: Runtime,
    private readonly files: ModelFiles,
    private readonly describer: Describer,
    private readonly vocabulary: Vocabulary,
    private readonly anchors: Example[],
    private readonly norms: Norms,
  ) {}

  static async load(runtime: Runtime, files: ModelFiles, describer: Describer): Promise<Learner> {
    const { anchors, norms } = readAnchors(new Safetensors(await files("anchors.safetensors")));
    return new Learner(
      runtime,
      files,
      describer,
      vocabularyOf(parseJson(await files("vocabulary.json"))),
      anchors,
      norms,
    );
  }

  /** The sight as the user's teaching changes it. Where nothing applies it is the very same object. */
  apply(sight: Sight, lessons: Lesson[], weights?: Weights): Sight {
    if (!lessons.length) return sight;
    const { regions, presence, strength } = recognise(sight, lessons, this.norms);
    if (!regions[0]?.taught && !(strength && weights)) return sight;
    return { ...sight, regions, presence, user: weights && { weights, strength } };
  }

  async learn(
    correction: CorrectedPicture,
    sight: Sight,
    before: Training,
    surroundings: Surroundings = {},
  ): Promise<Learned> {
    const { method = DEFAULT_METHOD, pause = async () => {} } = surroundings;
    const { id, pinned, box } = correction;
    const { lexicon } = this.describer;
    const random = new Random([...id].reduce((seed, letter) => (seed * 31 + letter.charCodeAt(0)) % 2 ** 30, 0));
    const subject = findSubject(
      { ...correction, box: box && toView(box, sight.view) },
      sight,
      lexicon,
      this.vocabulary,
    );
    const variants =
      correction.variants ??
      (await chooseVariants(correction, {
        kinds: method.augment,
        holdsText: sight.appearance.text !== "none",
        lexicon,
        vocabulary: this.vocabulary,
        random,
        partner: await surroundings.partner?.(),
        withRewriter: (work) =>
          withRewriter(this.runtime, this.files, (rewrite) =>
            work((...prompt) => pause().then(() => rewrite(...prompt))),
          ),
      }));

    const original: Example = {
      image: sight.image,
      scripts: [scriptOf(correction.caption, subject, sight.regions, lexicon)],
    };
    const fresh = await this.augmented(original, sight, subject, variants, { ...surroundings, pause });
    const updater = await (this.updater ??= Updater.load(this.runtime, this.files, this.describer));
    const pools = method.replay ? [this.anchors, before.replay] : [];
    const { weights, loss } = await updater.update(before.weights, fresh, pools, random, pause);

    const { term, region } = subject;
    const scene = lookOf(sight, { box: WHOLE }, this.norms).shape;
    return {
      lesson: {
        id,
        term,
        label: region.label,
        category: region.category,
        scene,
        ...lookOf(sight, region, this.norms),
      },
      training: {
        weights: weights ?? before.weights,
        replay: remember(before.replay, { ...original, id, scene, loss, pinned }),
      },
      variants,
      rolledBack: !weights,
    };
  }

  /** Frees the training graph, which holds a second copy of the decoder. */
  async rest(): Promise<void> {
    const updater = await this.updater;
    this.updater = undefined;
    await updater?.release();
  }

  private async augmented(
    original: Example,
    sight: Sight,
    subject: Subject,
    variants: Variant[],
    { partner, pause }: Surroundings,
  ): Promise<Example[]> {
    const { lexicon, encoder } = this.describer;
    const seen = { picture: crop(sight.picture, sight.view), box: subject.region.box };
    const examples = [{ ...original, scripts: [...original.scripts] }];
    for (const { variant, weight } of weighted(variants)) {
      const other = variant.partner ? await partner?.(variant.partner) : undefined;
      const changed = pictureOfVariant(variant, seen, other?.picture);
      if (changed) {
        await pause?.();
        const { tokens: image } = await encoder.glance(changed.picture);
        const regions = other ? [] : sight.regions.map((region) => moved(region, image, changed.move));
        const there = { ...subject, region: moved(subject.region, image, changed.move) };
        examples.push({ image, scripts: [{ ...scriptOf(variant.caption, there, regions, lexicon), weight }] });
      } else if (!variant.partner) {
        examples[0].scripts.push({ ...scriptOf(variant.caption, subject, sight.regions, lexicon), weight });
      }
    }
    return examples;
  }
}
