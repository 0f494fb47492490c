/**
 * Self-critical training (Rennie et al. 2017) of the caption adapter. So far it has copied people's captions, given
 * the regions that they named. Here it words the detector's own plans, and learns from which of its drafts were better.
 */
import { mean, sumBy } from "es-toolkit";
import { modelFiles } from "../cli/model-files.ts";
import { nodeRuntime } from "../cli/node-runtime.ts";
import { ciderScorer } from "../evaluation/cider.ts";
import { weightsOf } from "../models/packs.ts";
import { idleAdapter } from "../networks/decoder.ts";
import { Graph } from "../networks/graph.ts";
import { Safetensors } from "../networks/safetensors.ts";
import { pointersFor } from "../pipeline/captioner.ts";
import { mainRegions } from "../pipeline/choice.ts";
import { Writer, type Written } from "../pipeline/generation.ts";
import { Judge } from "../pipeline/judge.ts";
import { Language } from "../pipeline/language.ts";
import type { Lexicon } from "../pipeline/lexicon.ts";
import { Planner } from "../pipeline/plan.ts";
import { PointerRows, type Pointer } from "../pipeline/pointer.ts";
import { scriptFeeds, scriptLoss, type Script } from "../pipeline/script.ts";
import { Tokens } from "../pipeline/tokens.ts";
import { withoutGender } from "../pipeline/wording.ts";
import { annotate } from "./annotations.ts";
import { hasPixels, type AnyPhoto, type CocoPhoto } from "./data.ts";
import { Glances, loadLexicon, rebalanced } from "./glances.ts";
import { sceneFromLabels } from "./imagined.ts";
import { dropChannels } from "./regions.ts";
import { scriptsOf } from "./scripts.ts";
import type { Workbench } from "./workbench.ts";

const DRAFTS = 5;
const LEVELS = [2, 3, 3, 3, 3, 3, 3, 4];
/** In hundreds of CIDEr points. */
const COSTS = { invented: 0.6, unmentioned: 0.25 };
/** People's captions stay in the mix, which keeps the grammar sound and the other levels as they were. */
const HUMAN_WEIGHT = 0.1;

export async function critiqueCaptions(bench: Workbench): Promise<void> {
  const [glances, lexicon, tokens] = [await Glances.open(bench), await loadLexicon(), await Tokens.load(modelFiles)];
  const pack = new Safetensors(await modelFiles("decoder.int8"));
  const decoder = await Language.load(nodeRuntime, pack, tokens, {});
  const planner = await Planner.load(nodeRuntime, modelFiles, lexicon, tokens);
  const rows = new PointerRows(tokens);
  const writer = new Writer(rows);
  const blank = await glances.blank();
  const [photos, unseen] = [bench.data.coco("train"), bench.data.coco("no-pixels")];
  const reward = rewarder([...photos, ...unseen], lexicon);

  const graph = new Graph({ pack, frozen: idleAdapter(pack, "user"), differentiable: true });
  const weights = await bench.fit<AnyPhoto>({
    name: "critique",
    graph,
    loss: scriptLoss(graph),
    start: await weightsOf(modelFiles, "caption.safetensors"),
    items: [
      ...rebalanced(photos, 3),
      ...unseen.filter((_, index) => index % 2 === 0),
      ...bench.data.entities("train").filter(hasPixels).slice(0, 300),
    ].filter((photo) => annotate(photo, lexicon).captions.some(({ mentions }) => mentions.length)),
    async feeds(photo, random, current) {
      const language = decoder.with(current);
      const blind = !hasPixels(photo);
      const { patches, tokens: image } = blind ? blank : await glances.ofPhoto(photo);
      const annotation = annotate(photo, lexicon);
      const captions = random.shuffled(annotation.captions.filter(({ mentions }) => mentions.length));
      const human = scriptsOf(captions.slice(0, "boxes" in photo ? 1 : 3), { image, blind, lexicon, random });
      const scripts: Script[] = human.map((script) => ({ ...script, weight: HUMAN_WEIGHT }));
      if ("boxes" in photo) {
        // The detector knows its training photos too well, so it sees them through noise.
        const { regions, presence } = blind
          ? sceneFromLabels(annotation, image, lexicon)
          : await planner.detect({ patches: dropChannels(patches, random), tokens: image });
        const detail = random.pick(LEVELS);
        const main = await planner.order(mainRegions(await planner.rank(regions), detail, lexicon));
        const plan = pointersFor(main, detail);
        const drafts = await writer.drafts(await language.about(image), plan, new Judge(lexicon, presence), DRAFTS);
        const rewards = drafts.map((draft) => reward(draft, plan, photo));
        scripts.push(...drafts.map((draft, index) => scriptOf(draft, plan, rewards[index] - mean(rewards))));
      }
      return scriptFeeds(rows, await language.prefix(image), scripts);
    },
    // Three times as long gave no more CIDEr, and began to join things in ways that make no sense.
    epochs: 0.5,
    batch: 4,
    rate: 3e-4,
  });
  await bench.publish("caption.safetensors", weights);
}

function rewarder(
  corpus: CocoPhoto[],
  lexicon: Lexicon,
): (draft: Written, plan: Pointer[], photo: CocoPhoto) => number {
  const references = ({ captions }: CocoPhoto): string[] => captions.map((caption) => withoutGender(caption));
  const cider = ciderScorer(corpus.map(references));
  return ({ pieces }, plan, photo) => {
    const text = withoutGender(pieces.join(""));
    const present = [...annotate(photo, lexicon).objects, ...lexicon.nounsIn(photo.captions.join(". "))];
    const invented = (label: string): boolean =>
      lexicon.isExhaustive(label) && !present.some((thing) => thing.label === label);
    return (
      cider(text, references(photo)) / 100 -
      COSTS.invented * sumBy(lexicon.nounsIn(text), ({ label }) => Number(invented(label))) -
      COSTS.unmentioned *
        sumBy(plan, ({ label }) => Number(Boolean(label && !invented(label) && !lexicon.find(text, label))))
    );
  };
}

/** The pointer passes over regions that are named already, and those have no words. */
function scriptOf({ pieces }: Written, plan: Pointer[], weight: number): Script {
  const spoken = pieces.map((text, index) => ({ text, pointer: plan[index], remaining: plan.length - index }));
  return { pieces: spoken.filter(({ text }) => text), weight };
}
