/** Trains the caption LoRA and the region pointer. */
import { range } from "es-toolkit";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { PointerRows } from "../../src/pipeline/caption/pointer.ts";
import { targetFeeds, targetLoss } from "../../src/pipeline/caption/targets.ts";
import { annotate } from "../data/annotations.ts";
import { hasPixels, type AnyPhoto } from "../data/dataset.ts";
import { mentionsWheelchair } from "../data/splits.ts";
import { targetCaptions } from "./caption-targets.ts";
import { Encodings, loadLexicon, rebalanced, trainingPhotos } from "./encodings.ts";
import { teacherCaptioned } from "./teacher-captions.ts";
import type { TrainingRun } from "./training-run.ts";

const EPOCHS = 1.25;
/** Entities captions are twice as long, so fewer of them make a step. The teacher's one is cut in two ways. */
const CAPTIONS_PER_STEP = { coco: 5, entities: 2, teacher: 2 };

export async function trainCaptions(run: TrainingRun): Promise<void> {
  const [encodings, lexicon] = [await Encodings.open(run), await loadLexicon()];
  const model = await CAPTIONER.load(nodeRuntime, modelFiles, { stock: true });
  const rows = new PointerRows(model);
  const { tokens: blank } = await encodings.blank();
  const blankPrefix = await model.prefix(blank);

  const unseen = run.data.coco("no-pixels").filter((photo, index) => index % 3 === 0 && !mentionsWheelchair(photo));
  const decoder = await CAPTIONER.decoderGraph(modelFiles, "caption");
  const weights = await run.fit<AnyPhoto>({
    name: "caption",
    graph: decoder.graph,
    loss: targetLoss(decoder),
    // Captions without pixels still teach how people speak of the scenes that our photos lack.
    items: [...rebalanced(trainingPhotos(run), 2), ...(await teacherCaptioned(run)), ...unseen].filter((photo) =>
      annotate(photo, lexicon).captions.some(({ mentions }) => mentions.length),
    ),
    async feeds(photo, random) {
      const blind = !hasPixels(photo);
      const image = blind ? blank : (await encodings.ofPhoto(photo)).tokens;
      const captions = random.shuffled(annotate(photo, lexicon).captions.filter(({ mentions }) => mentions.length));
      const count = CAPTIONS_PER_STEP["boxes" in photo ? "coco" : "sentences" in photo ? "entities" : "teacher"];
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
