/** Trains the caption LoRA and the region pointer. */
import { range, sortBy } from "es-toolkit";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { PointerRows } from "../../src/pipeline/caption/pointer.ts";
import { targetFeeds, targetLoss } from "../../src/pipeline/caption/targets.ts";
import { annotate } from "../data/annotations.ts";
import { hasPixels, type AnyPhoto } from "../data/dataset.ts";
import { feedLabelled } from "../data/feed-labels.ts";
import { mentionsWheelchair, splitsOf } from "../data/splits.ts";
import { ciderScorer } from "../metrics/cider.ts";
import { targetCaptions } from "./caption-targets.ts";
import { Encodings, loadLexicon, rebalanced } from "./encodings.ts";
import { modelCaptioned } from "./teacher-captions.ts";
import type { TrainingRun } from "./training-run.ts";

const EPOCHS = 1.2;
/** Entities captions are twice as long, so fewer of them make a step. A model's one is cut in two ways. */
const CAPTIONS_PER_STEP = { coco: 3, entities: 2, model: 2 };
/** Of Entities, only so many photos: they are blurred, and all of people. */
const ENTITIES = 900;

export async function trainCaptions(run: TrainingRun): Promise<void> {
  const [encodings, lexicon] = [await Encodings.open(run), await loadLexicon()];
  const model = await CAPTIONER.load(nodeRuntime, modelFiles, { stock: true });
  const rows = new PointerRows(model);
  const { tokens: blank } = await encodings.blank();
  const blankPrefix = await model.prefix(blank);

  const unseen = run.data.coco("no-pixels").filter((photo, index) => index % 2 === 0 && !mentionsWheelchair(photo));
  const { coco, entities, wild } = splitsOf(run.data).training;
  const consensus = ciderScorer([...coco, ...unseen].map(({ captions }) => captions));
  const decoder = await CAPTIONER.decoderGraph(modelFiles);
  const weights = await run.fit<AnyPhoto>({
    name: "caption",
    graph: decoder.graph,
    loss: targetLoss(decoder),
    // Captions without pixels still teach how people speak of the scenes that our photos lack.
    items: [
      ...rebalanced([...coco, ...entities.slice(0, ENTITIES)], 2),
      ...(await modelCaptioned(run)),
      // These count twice, as the closest to what readers meet.
      ...feedLabelled(wild),
      ...unseen,
    ].filter((photo) => annotate(photo, lexicon).captions.some(({ mentions }) => mentions.length)),
    async feeds(photo, random) {
      const blind = !hasPixels(photo);
      const image = blind ? blank : (await encodings.ofPhoto(photo)).tokens;
      const all = random.shuffled(annotate(photo, lexicon).captions.filter(({ mentions }) => mentions.length));
      // What the other writers also said is what is plain to see. A guess or a story is one writer's alone.
      const agreement = (own: (typeof all)[number]): number =>
        consensus(
          own.text,
          all.filter((other) => other !== own).map(({ text }) => text),
        );
      const captions = "boxes" in photo ? sortBy(all, [(own) => -agreement(own)]) : all;
      const count = CAPTIONS_PER_STEP["boxes" in photo ? "coco" : "sentences" in photo ? "entities" : "model"];
      const chosen = range(count).map((index) => captions[index % captions.length]);
      const targets = targetCaptions(chosen, { image, blind, lexicon, random });
      return targetFeeds(rows, blind ? blankPrefix : await model.prefix(image), targets);
    },
    epochs: EPOCHS,
    batch: 4,
    rate: 1.2e-3,
  });
  await run.publish("caption.safetensors", weights);
}
