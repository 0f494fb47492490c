/** Teaches the vision tower to give, from a small picture, what it gives from a full-size one. */
import { partition, range } from "es-toolkit";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { Progress } from "../../src/node/progress.ts";
import { squaredError } from "../../src/onnx/losses.ts";
import { add } from "../../src/onnx/ops.ts";
import { dot, floats, row, type Floats } from "../../src/onnx/tensor.ts";
import { showsPeople, viewOfPhoto } from "../data/dataset.ts";
import { splitsOf } from "../data/splits.ts";
import { TEACHER_PICTURES } from "./teacher-captions.ts";
import { teacherEncoding } from "./teacher.ts";
import type { TrainingRun } from "./training-run.ts";

/** A student that sees mostly people forgets what its teacher knows of everything else. */
const PICTURES = { coco: 800, wild: TEACHER_PICTURES };

export async function trainStudent(run: TrainingRun): Promise<void> {
  const { coco, wild } = splitsOf(run.data).training;
  const [people, others] = partition(coco, showsPeople);
  const samples = [...[...others, ...people].slice(0, PICTURES.coco), ...wild.slice(0, PICTURES.wild)];
  const progress = new Progress("Encoding at full size", samples.length);
  for (const sample of samples) await teacherEncoding(run, sample).then(() => progress.advance());

  const { graph, outputs, feedsOf } = await CAPTIONER.studentGraph(modelFiles);
  const [tokens, patches] = Object.entries(outputs).map(([name, value]) =>
    squaredError(graph, value, graph.input(`${name}Target`), graph.input(`${name}Weight`)),
  );
  const weights = await run.fit({
    name: "student",
    graph,
    loss: add(graph, tokens, patches),
    items: samples,
    async feeds(sample) {
      const wanted = await teacherEncoding(run, sample);
      return {
        ...feedsOf(await viewOfPhoto(sample)),
        tokensTarget: wanted.tokens,
        tokensWeight: relativeWeights(wanted.tokens),
        patchesTarget: wanted.patches,
        patchesWeight: relativeWeights(wanted.patches),
      };
    },
    epochs: 1.7,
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
