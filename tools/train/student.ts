/** Teaches the vision tower to give, from a small picture, what it gives from a full-size one. */
import { partition, range } from "es-toolkit";
import type { Picture } from "../../src/image/picture.ts";
import { resizeGrid } from "../../src/models/base/grid.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { Progress } from "../../src/node/progress.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { squaredError } from "../../src/onnx/losses.ts";
import { add } from "../../src/onnx/ops.ts";
import { dot, floats, row, type Floats, type Weights } from "../../src/onnx/tensor.ts";
import { pictureOf, showsPeople } from "../data/dataset.ts";
import { recipeAt, render } from "../rendered/index.ts";
import type { TrainingRun } from "./training-run.ts";

const PHOTOS = 1620;
const RENDERED = 180;

interface Sample {
  id: string;
  picture(): Promise<Picture>;
}

export async function trainStudent(run: TrainingRun): Promise<void> {
  const teacher = await CAPTIONER.loadEncoder(nodeRuntime, modelFiles);
  const targets = ({ id, picture }: Sample): Promise<Weights> =>
    run.cached(`teacher/${id}`, async () => {
      const { tokens, patches } = await teacher.encode(await picture(), "full");
      return { tokens, patches: resizeGrid(patches, CAPTIONER.spec.sizes.patchGrid) };
    });

  const photos = run.data.coco("train");
  const [people, others] = partition(photos, showsPeople);
  const samples: Sample[] = [
    ...[...others, ...people].slice(0, PHOTOS).map((photo) => ({ id: photo.id, picture: () => pictureOf(photo) })),
    ...range(RENDERED).map((seed) => ({
      id: `${recipeAt(seed)}-${seed}`,
      picture: async () => (await render(recipeAt(seed), seed, photos)).picture,
    })),
  ];
  const progress = new Progress("Encoding at full size", samples.length);
  for (const sample of samples) await targets(sample).then(() => progress.advance());

  const { graph, outputs, feedsOf } = await CAPTIONER.studentGraph(modelFiles);
  const [tokens, patches] = Object.entries(outputs).map(([name, value]) =>
    squaredError(graph, value, graph.input(`${name}Target`), graph.input(`${name}Weight`)),
  );
  const weights = await run.fit({
    name: "student",
    graph,
    loss: add(graph, tokens, patches),
    items: [...samples, ...samples.slice(0, others.length)],
    async feeds(sample) {
      const wanted = await targets(sample);
      return {
        ...feedsOf(await sample.picture()),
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
  await run.publish("student.safetensors", weights);
}

/** Weights that turn a squared error into the mean relative error of the rows. */
function relativeWeights(target: Floats): Floats {
  const [count] = target.dims;
  return floats(
    range(count).map((index) => 1 / (count * dot(row(target, index), row(target, index)))),
    [count, 1],
  );
}
