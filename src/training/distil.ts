/** Teaches the vision tower to give, from a small picture, what it gives from a full-size one. */
import { partition, range } from "es-toolkit";
import { modelFiles } from "../cli/model-files.ts";
import { nodeRuntime } from "../cli/node-runtime.ts";
import { Progress } from "../cli/progress.ts";
import { Graph } from "../networks/graph.ts";
import { squaredError } from "../networks/losses.ts";
import { add } from "../networks/ops.ts";
import { Safetensors } from "../networks/safetensors.ts";
import { dot, floats, row, type Floats, type Weights } from "../networks/tensor.ts";
import { vision, visionConfig } from "../networks/vision.ts";
import { Encoder, GLANCE_SIZE, resizeGrid, VisionFeeds } from "../pipeline/encoder.ts";
import type { Picture } from "../pipeline/picture.ts";
import { pictureOf, showsPeople } from "./data.ts";
import { recipeAt, render } from "./rendered/index.ts";
import type { Workbench } from "./workbench.ts";

const PHOTOS = 1620;
const RENDERED = 180;

interface Subject {
  id: string;
  picture(): Promise<Picture>;
}

export async function distil(bench: Workbench): Promise<void> {
  const pack = new Safetensors(await modelFiles("vision.int8"));
  const teacher = await Encoder.load(nodeRuntime, pack);
  const layout = new VisionFeeds(pack);
  const targets = ({ id, picture }: Subject): Promise<Weights> =>
    bench.cached(`teacher/${id}`, async () => {
      const { tokens, patches } = await teacher.study(await picture());
      return { tokens, patches: resizeGrid(patches, GLANCE_SIZE / visionConfig(pack).patch_size) };
    });

  const photos = bench.data.coco("train");
  const [people, others] = partition(photos, showsPeople);
  const subjects: Subject[] = [
    ...[...others, ...people].slice(0, PHOTOS).map((photo) => ({ id: photo.id, picture: () => pictureOf(photo) })),
    ...range(RENDERED).map((seed) => ({
      id: `${recipeAt(seed)}-${seed}`,
      picture: async () => (await render(recipeAt(seed), seed, photos)).picture,
    })),
  ];
  const progress = new Progress("Encoding at full size", subjects.length);
  for (const subject of subjects) await targets(subject).then(() => progress.advance());

  const graph = new Graph({ pack, differentiable: true });
  const [tokens, patches] = Object.entries(vision(graph)).map(([name, value]) =>
    squaredError(graph, value, graph.input(`${name}Target`), graph.input(`${name}Weight`)),
  );
  const weights = await bench.fit({
    name: "student",
    graph,
    loss: add(graph, tokens, patches),
    items: [...subjects, ...subjects.slice(0, others.length)],
    async feeds(subject) {
      const wanted = await targets(subject);
      return {
        ...layout.of(await subject.picture(), GLANCE_SIZE),
        tokensTarget: wanted.tokens,
        tokensWeight: relativeWeights(wanted.tokens),
        patchesTarget: wanted.patches,
        patchesWeight: relativeWeights(wanted.patches),
      };
    },
    epochs: 2.2,
    batch: 2,
    rate: 1.5e-3,
  });
  await bench.publish("student.safetensors", weights);
}

/** Weights that turn a squared error into the mean relative error of the rows. */
function relativeWeights(target: Floats): Floats {
  const [count] = target.dims;
  return floats(
    range(count).map((index) => 1 / (count * dot(row(target, index), row(target, index)))),
    [count, 1],
  );
}
