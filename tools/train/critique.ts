/**
 * Self-critical training (Rennie et al. 2017) of the caption LoRA. So far it has copied people's captions, given
 * the regions that they named. Here it words the detector's own plans, and learns from which of its drafts were better.
 */
import { mean, sumBy } from "es-toolkit";
import { withoutGender } from "../../src/english/gender.ts";
import type { Lexicon } from "../../src/english/lexicon.ts";
import { weightsOf } from "../../src/models/base/files.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { BeamSearch, type Hypothesis } from "../../src/pipeline/caption/beam-search.ts";
import { pointersFor } from "../../src/pipeline/caption/captioner.ts";
import { BeamPenalty } from "../../src/pipeline/caption/penalties.ts";
import { PointerRows, type Pointer } from "../../src/pipeline/caption/pointer.ts";
import { targetFeeds, targetLoss, type TargetCaption } from "../../src/pipeline/caption/targets.ts";
import { mainRegions } from "../../src/pipeline/regions/choose.ts";
import { Planner } from "../../src/pipeline/regions/planner.ts";
import { annotate } from "../data/annotations.ts";
import { hasPixels, type AnyPhoto, type CocoPhoto } from "../data/dataset.ts";
import { ciderScorer } from "../metrics/cider.ts";
import { sceneFromLabels } from "./annotated-scene.ts";
import { targetCaptions } from "./caption-targets.ts";
import { Encodings, loadLexicon, rebalanced } from "./encodings.ts";
import { dropChannels } from "./regions.ts";
import type { TrainingRun } from "./training-run.ts";

const DRAFTS = 5;
const LEVELS = [2, 3, 3, 3, 3, 3, 3, 4];
/** In hundreds of CIDEr points. */
const COSTS = { invented: 0.6, unmentioned: 0.25 };
/** People's captions stay in the mix, which keeps the grammar sound and the other levels as they were. */
const HUMAN_WEIGHT = 0.1;

export async function critiqueCaptions(run: TrainingRun): Promise<void> {
  const [encodings, lexicon] = [await Encodings.open(run), await loadLexicon()];
  const base = await CAPTIONER.load(nodeRuntime, modelFiles, { trainableCaption: true });
  const planner = await Planner.load(nodeRuntime, modelFiles, lexicon, base);
  const rows = new PointerRows(base);
  const beams = new BeamSearch(rows);
  const blank = await encodings.blank();
  const [photos, unseen] = [run.data.coco("train"), run.data.coco("no-pixels")];
  const reward = rewarder([...photos, ...unseen], lexicon);

  const decoder = await CAPTIONER.decoderGraph(modelFiles, "caption");
  const weights = await run.fit<AnyPhoto>({
    name: "critique",
    graph: decoder.graph,
    loss: targetLoss(decoder),
    start: await weightsOf(modelFiles, "caption.safetensors"),
    items: [
      ...rebalanced(photos, 3),
      ...unseen.filter((_, index) => index % 2 === 0),
      ...run.data.entities("train").filter(hasPixels).slice(0, 300),
    ].filter((photo) => annotate(photo, lexicon).captions.some(({ mentions }) => mentions.length)),
    async feeds(photo, random, current) {
      const model = base.withCaptionLora(current);
      const blind = !hasPixels(photo);
      const { patches, tokens: image } = blind ? blank : await encodings.ofPhoto(photo);
      const annotation = annotate(photo, lexicon);
      const captions = random.shuffled(annotation.captions.filter(({ mentions }) => mentions.length));
      const human = targetCaptions(captions.slice(0, "boxes" in photo ? 1 : 3), { image, blind, lexicon, random });
      const targets: TargetCaption[] = human.map((target) => ({ ...target, weight: HUMAN_WEIGHT }));
      if ("boxes" in photo) {
        // The detector knows its training photos too well, so it sees them through noise.
        const { regions, presence } = blind
          ? sceneFromLabels(annotation, image, lexicon)
          : await planner.detect({ patches: dropChannels(patches, random), tokens: image });
        const detail = random.pick(LEVELS);
        const main = await planner.order(mainRegions(await planner.rank(regions), detail, lexicon));
        const plan = pointersFor(main, detail);
        const drafts = await beams.search(
          await model.continue(image),
          plan,
          new BeamPenalty(lexicon, presence),
          DRAFTS,
        );
        const rewards = drafts.map((draft) => reward(draft, plan, photo));
        targets.push(...drafts.map((draft, index) => targetCaption(draft, plan, rewards[index] - mean(rewards))));
      }
      return targetFeeds(rows, await model.prefix(image), targets);
    },
    // Three times as long gave no more CIDEr, and began to join things in ways that make no sense.
    epochs: 0.5,
    batch: 4,
    rate: 3e-4,
  });
  await run.publish("caption.safetensors", weights);
}

function rewarder(
  corpus: CocoPhoto[],
  lexicon: Lexicon,
): (draft: Hypothesis, plan: Pointer[], photo: CocoPhoto) => number {
  const cider = ciderScorer(corpus.map(({ captions }) => captions));
  return ({ pieces }, plan, photo) => {
    const text = withoutGender(pieces.join(""));
    const present = [...annotate(photo, lexicon).objects, ...lexicon.nounsIn(photo.captions.join(". "))];
    const invented = (label: string): boolean =>
      lexicon.isExhaustive(label) && !present.some((thing) => thing.label === label);
    return (
      cider(text, photo.captions) / 100 -
      COSTS.invented * sumBy(lexicon.nounsIn(text), ({ label }) => Number(invented(label))) -
      COSTS.unmentioned *
        sumBy(plan, ({ label }) => Number(Boolean(label && !invented(label) && !lexicon.find(text, label))))
    );
  };
}

/** The pointer passes over regions that are named already, and those have no words. */
function targetCaption({ pieces }: Hypothesis, plan: Pointer[], weight: number): TargetCaption {
  const spoken = pieces.map((text, index) => ({ text, pointer: plan[index], remaining: plan.length - index }));
  return { pieces: spoken.filter(({ text }) => text), weight };
}
