/** Trains the head that tells photos from other pictures, and notices text and blur. */
import { range } from "es-toolkit";
import { crop, viewOf } from "../../src/image/framing.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { Progress } from "../../src/node/progress.ts";
import { Graph } from "../../src/onnx/graph.ts";
import { binaryCrossEntropy } from "../../src/onnx/losses.ts";
import { floats, type Floats } from "../../src/onnx/tensor.ts";
import { appearanceNetwork, TRAITS } from "../../src/pipeline/appearance.ts";
import { checklistOf, WRITING } from "../data/checklist.ts";
import { recipeAt, render } from "../rendered/index.ts";
import { Encodings, trainingPhotos } from "./encodings.ts";
import { dropChannels } from "./regions.ts";
import type { TrainingRun } from "./training-run.ts";

const RENDERED = 840;
/** Photos whose captions speak of writing probably hold some, so they are no examples of its absence. */
const SPEAKS_OF_WRITING =
  /\b(signs?|says?|reads?|written|words?|poster|advertis\w+|book|menu|label|banner|screen|plane|bus)\b/i;

interface Example {
  patches(): Promise<Floats>;
  traits: string[];
}

export async function trainAppearance(run: TrainingRun): Promise<void> {
  const encodings = await Encodings.open(run);
  const photos = run.data.coco("train");
  const progress = new Progress("Encoding rendered pictures", RENDERED);
  const rendered: Example[] = [];
  for (const seed of range(RENDERED)) {
    const name = recipeAt(seed);
    const { picture, kind, text } = await render(name, seed, photos);
    const { patches } = await encodings.of(`${name}-${seed}`, async () => crop(picture, viewOf(picture)));
    const traits = [kind, ...(text ? ["text"] : []), ...(name === "blur" ? ["blurred"] : [])];
    rendered.push({ patches: async () => structuredClone(patches), traits });
    progress.advance();
  }
  const real = trainingPhotos(run).flatMap((photo): Example[] => {
    const seen = checklistOf(photo);
    if (!seen && (!("captions" in photo) || SPEAKS_OF_WRITING.test(photo.captions.join(" ")))) return [];
    const patches = async (): Promise<Floats> => (await encodings.ofPhoto(photo)).patches;
    return seen?.includes(WRITING)
      ? Array<Example>(2).fill({ patches, traits: ["photo", "text"] })
      : [{ patches, traits: ["photo"] }];
  });

  const graph = new Graph({ differentiable: true });
  const weights = await run.fit({
    name: "appearance",
    graph,
    loss: binaryCrossEntropy(
      graph,
      appearanceNetwork(graph, CAPTIONER.spec.sizes).traits,
      graph.input("targets"),
      graph.scalar(1),
    ),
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
  await run.publish("appearance.safetensors", weights);
}
