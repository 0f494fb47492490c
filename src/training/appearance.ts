/** Trains the head that tells photos from other pictures, and notices text and blur. */
import { range } from "es-toolkit";
import { Progress } from "../cli/progress.ts";
import { Graph } from "../networks/graph.ts";
import { binaryCrossEntropy } from "../networks/losses.ts";
import { floats, type Floats } from "../networks/tensor.ts";
import { appearanceNetwork, TRAITS } from "../pipeline/appearance.ts";
import { crop, viewOf } from "../pipeline/framing.ts";
import type { Picture } from "../pipeline/picture.ts";
import { Glances } from "./glances.ts";
import { dropChannels } from "./regions.ts";
import { recipeAt, RECIPES, render } from "./rendered/index.ts";
import type { Workbench } from "./workbench.ts";

const RENDERED = 630;
/** Photos whose captions speak of writing probably hold some, so they are no examples of its absence. */
const WRITING = /\b(signs?|says?|reads?|written|words?|poster|advertis\w+|book|menu|label|banner|screen|plane|bus)\b/i;

interface Example {
  patches(): Promise<Floats>;
  traits: string[];
}

export async function trainAppearance(bench: Workbench): Promise<void> {
  const glances = await Glances.open(bench);
  const photos = bench.data.coco("train");
  const rendered = range(RENDERED).map((seed): Example => {
    const name = recipeAt(seed);
    const recipe: { kind: string; blurred?: boolean } = RECIPES[name];
    const picture = async (): Promise<Picture> => {
      const whole = (await render(name, seed, photos)).picture;
      return crop(whole, viewOf(whole));
    };
    const written = "design" in recipe && name !== "abstract";
    return {
      patches: async () => (await glances.of(`rendered-${seed}`, picture)).patches,
      traits: [recipe.kind, ...(written ? ["text"] : []), ...(recipe.blurred ? ["blurred"] : [])],
    };
  });
  const progress = new Progress("Encoding rendered pictures", RENDERED);
  for (const { patches } of rendered) await patches().then(() => progress.advance());
  const plain = photos
    .filter(({ captions }) => !WRITING.test(captions.join(" ")))
    .map((photo): Example => ({ patches: async () => (await glances.ofPhoto(photo)).patches, traits: ["photo"] }));

  const graph = new Graph({ differentiable: true });
  const weights = await bench.fit({
    name: "appearance",
    graph,
    loss: binaryCrossEntropy(graph, appearanceNetwork(graph).traits, graph.input("targets"), graph.scalar(1)),
    items: [...rendered, ...rendered, ...plain],
    feeds: async ({ patches, traits }, random) => ({
      patches: dropChannels(await patches(), random),
      targets: floats(TRAITS.map((trait) => Number(traits.includes(trait)))),
    }),
    epochs: 3,
    batch: 8,
    rate: 2e-3,
    decay: 0.3,
  });
  await bench.publish("appearance.safetensors", weights);
}
