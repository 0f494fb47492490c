/** Trains the caption adapter and the region pointer. */
import { modelFiles } from "../cli/model-files.ts";
import { nodeRuntime } from "../cli/node-runtime.ts";
import { idleAdapter } from "../networks/decoder.ts";
import { Graph } from "../networks/graph.ts";
import { Safetensors } from "../networks/safetensors.ts";
import { Language } from "../pipeline/language.ts";
import { PointerRows } from "../pipeline/pointer.ts";
import { scriptFeeds, scriptLoss } from "../pipeline/script.ts";
import { Tokens } from "../pipeline/tokens.ts";
import { annotate } from "./annotations.ts";
import { hasPixels, type AnyPhoto } from "./data.ts";
import { Glances, loadLexicon, rebalanced, trainingPhotos } from "./glances.ts";
import { scriptsOf } from "./scripts.ts";
import type { Workbench } from "./workbench.ts";

const EPOCHS = 1.6;
/** Entities captions are twice as long, so fewer of them make a step of the same cost. */
const CAPTIONS_PER_STEP = { coco: 5, entities: 3 };

export async function trainCaptions(bench: Workbench): Promise<void> {
  const [glances, lexicon, tokens] = [await Glances.open(bench), await loadLexicon(), await Tokens.load(modelFiles)];
  const pack = new Safetensors(await modelFiles("decoder.int8"));
  const language = await Language.load(nodeRuntime, pack, tokens, idleAdapter(pack, "caption"));
  const writer = new PointerRows(tokens);
  const { tokens: blank } = await glances.blank();
  const blankPrefix = await language.prefix(blank);

  const unseen = bench.data.coco("no-pixels").filter((_, index) => index % 2);
  const graph = new Graph({ pack, frozen: idleAdapter(pack, "user"), differentiable: true });
  const weights = await bench.fit<AnyPhoto>({
    name: "caption",
    graph,
    loss: scriptLoss(graph),
    // Captions without pixels still teach how people speak of the scenes that our photos lack.
    items: [...rebalanced(trainingPhotos(bench), 2), ...unseen].filter((photo) =>
      annotate(photo, lexicon).captions.some(({ mentions }) => mentions.length),
    ),
    async feeds(photo, random) {
      const blind = !hasPixels(photo);
      const image = blind ? blank : (await glances.ofPhoto(photo)).tokens;
      const captions = random.shuffled(annotate(photo, lexicon).captions.filter(({ mentions }) => mentions.length));
      const chosen = captions.slice(0, CAPTIONS_PER_STEP["boxes" in photo ? "coco" : "entities"]);
      const scripts = scriptsOf(chosen, { image, blind, lexicon, random });
      return scriptFeeds(writer, blind ? blankPrefix : await language.prefix(image), scripts);
    },
    epochs: EPOCHS,
    batch: 4,
    rate: 1.2e-3,
  });
  await bench.publish("caption.safetensors", weights);
}
