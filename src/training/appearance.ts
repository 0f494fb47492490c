/** Trains the head that tells photos from other pictures, and notices text and blur. */
import { range } from "es-toolkit";
import { Progress } from "../cli/progress.ts";
import { Graph } from "../networks/graph.ts";
import { binaryCrossEntropy } from "../networks/losses.ts";
import { floats, type Floats } from "../networks/tensor.ts";
import { appearanceNetwork, TRAITS } from "../pipeline/appearance.ts";
import { crop, viewOf } from "../pipeline/framing.ts";
import { checklistOf, WRITING } from "./checklist.ts";
import { Glances, trainingPhotos } from "./glances.ts";
import { dropChannels } from "./regions.ts";
import { recipeAt, render } from "./rendered/index.ts";
import type { Workbench } from "./workbench.ts";

const RENDERED = 840;
/** Photos whose captions speak of writing probably hold some, so they are no examples of its absence. */
const SPEAKS_OF_WRITING =
  /\b(signs?|says?|reads?|written|words?|poster|advertis\w+|book|menu|label|banner|screen|plane|bus)\b/i;

interface Example {
  patches(): Promise<Floats>;
  traits: string[];
}

export async function trainAppearance(bench: Workbench): Promise<void> {
  const glances = await Glances.open(bench);
  const photos = bench.data.coco("train");
  const progress = new Progress("Encoding rendered pictures", RENDERED);
  const rendered: Example[] = [];
  for (const seed of range(RENDERED)) {
    const name = recipeAt(seed);
    const { picture, kind, text } = await render(name, seed, photos);
    const { patches } = await glances.of(`${name}-${seed}`, async () => crop(picture, viewOf(picture)));
    const traits = [kind, ...(text ? ["text"] : []), ...(name === "blur" ? ["blurred"] : [])];
    rendered.push({ patches: async () => structuredClone(patches), traits });
    progress.advance();
  }
  const real = trainingPhotos(bench).flatMap((photo): Example[] => {
    const seen = checklistOf(photo);
    if (!seen && (!("captions" in photo) || SPEAKS_OF_WRITING.test(photo.captions.join(" ")))) return [];
    const patches = async (): Promise<Floats> => (await glances.ofPhoto(photo)).patches;
    return seen?.includes(WRITING)
      ? Array<Example>(2).fill({ patches, traits: ["photo", "text"] })
      : [{ patches, traits: ["photo"] }];
  });

  const graph = new Graph({ differentiable: true });
  const weights = await bench.fit({
    name: "appearance",
    graph,
    loss: binaryCrossEntropy(graph, appearanceNetwork(graph).traits, graph.input("targets"), graph.scalar(1)),
    items: [...rendered, ...rendered, ...real],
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
