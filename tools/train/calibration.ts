/** Fits the regressions that turn both models' scores into chances, on pictures that no other stage has seen. */
import { sortBy, uniq } from "es-toolkit";
import type { Lexicon } from "../../src/english/lexicon.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { each } from "../../src/node/progress.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { Graph } from "../../src/onnx/graph.ts";
import { dense } from "../../src/onnx/layers.ts";
import { binaryCrossEntropy } from "../../src/onnx/losses.ts";
import { dot, row, sigmoid, stack, type Weights } from "../../src/onnx/tensor.ts";
import {
  Calibration,
  nameInputs,
  regressionFor,
  REGRESSIONS,
  SURE,
  type Regression,
} from "../../src/pipeline/regions/calibration.ts";
import { loadDetectorHead } from "../../src/pipeline/regions/detector.ts";
import { LabelScorer, type LabelScores } from "../../src/pipeline/regions/label-scores.ts";
import { annotate, isConspicuous } from "../data/annotations.ts";
import { checklistOf } from "../data/checklist.ts";
import { hasSubject, type AnyPhoto, type WildPicture } from "../data/dataset.ts";
import { feedLabelled } from "../data/feed-labels.ts";
import { kindLabelOf } from "../data/kind-labels.ts";
import { splitsOf } from "../data/splits.ts";
import { Encodings, loadLexicon } from "./encodings.ts";
import { windowEmbeddings } from "./labels.ts";
import type { TrainingRun } from "./training-run.ts";

type Example = { inputs: number[]; right: boolean };

interface Seen {
  photo: AnyPhoto | (WildPicture & { label: string });
  /** Whether SigLIP's name for the whole picture is right, where its labels tell. */
  isNamed(name: string): boolean | undefined;
  embedding: Float32Array;
  scores: LabelScores;
  /** What its captions or its label name. */
  named: string[];
  /** Whether it holds such a thing, where its labels tell. */
  holds(label: string): boolean | undefined;
}

/** The nouns of this many similar pictures stand for what a decoder may wrongly offer. */
const NEIGHBOURS = 2;

export async function calibrate(run: TrainingRun): Promise<void> {
  const [encodings, lexicon] = [await Encodings.open(run), await loadLexicon()];
  const scorer = await LabelScorer.load(nodeRuntime, modelFiles, lexicon);
  const { training, calibration: keptAside } = splitsOf(run.data);
  const { coco, entities, wild } = keptAside;
  const pictures = [
    ...coco,
    ...entities.filter(checklistOf),
    ...wild.filter(hasSubject).filter(({ label }) => lexicon.nameOf(label)),
    ...feedLabelled(wild),
  ];
  const look = async (photo: Seen["photo"]): Promise<Seen> => {
    const embeddings = await windowEmbeddings(run, photo);
    return { photo, embedding: row(embeddings, 0), scores: await scorer.score(embeddings), ...truthOf(photo, lexicon) };
  };
  const seen = await each("Scoring", pictures, look);
  // SigLIP is not trained here, so no picture is spoilt for its own regressions.
  const more = await each("Scoring", feedLabelled(training.wild), look);
  const weights = {
    ...(await fit(run, "name", nameExamples([...seen, ...more], lexicon))),
    ...(await fit(
      run,
      "noun",
      nounExamples(
        seen.filter(({ photo }) => !("caption" in photo)),
        lexicon,
      ),
    )),
  };

  const [calibration, head] = [new Calibration(weights), await loadDetectorHead(nodeRuntime, modelFiles, lexicon)];
  const examples: Record<string, Example[]> = { exhaustive: [], checked: [], captioned: [] };
  for (const { photo, scores, named, holds } of seen) {
    const outputs = await head.run({ patches: (await encodings.ofPhoto(photo)).patches });
    for (const [index, label] of lexicon.data.detectable.entries()) {
      // Where the head takes some other thing for a picture's one subject, it is wrong.
      const rival =
        isOfOneThing(photo) && label !== "person" && lexicon.isExhaustive(label) && outputs.named.data[index] > 0;
      const right = holds(label) ?? (rival ? lexicon.overlap(label, named[0]) : undefined);
      const own = regressionFor(label, lexicon);
      if (right === undefined || (own === "captioned" && isOfOneThing(photo))) continue;
      // The labels whose truth we know also stand in for those that only captions taught.
      for (const regression of uniq<Regression>([own, "captioned"])) {
        examples[regression].push({
          inputs: calibration.detectorInputs(regression, outputs, index, scores.evidenceAnywhere(label)),
          right,
        });
      }
    }
  }
  for (const [name, own] of Object.entries(examples)) Object.assign(weights, await fit(run, name as Regression, own));
  await run.publishExactly("calibration.safetensors", weights);
}

const isOfOneThing = (photo: Seen["photo"]): photo is WildPicture & { label: string } =>
  "set" in photo && hasSubject(photo);

function truthOf(photo: Seen["photo"], lexicon: Lexicon): Pick<Seen, "named" | "holds" | "isNamed"> {
  if (isOfOneThing(photo)) {
    const name = lexicon.exactName(photo.label)!;
    const holds = (label: string): boolean | undefined =>
      lexicon.kindsOf(name).includes(label) ||
      (isConspicuous(label, lexicon) && !lexicon.overlap(name, label) ? false : undefined);
    // A word that is more exact than the label cannot be judged.
    const isNamed = (other: string): boolean | undefined =>
      lexicon.kindsOf(name).includes(other) || (lexicon.kindsOf(other).includes(name) ? undefined : false);
    return { named: [name], holds, isNamed };
  }
  const { objects, captions } = annotate(photo, lexicon);
  const named = uniq(captions.flatMap(({ mentions }) => mentions.map(({ label }) => label)));
  if ("caption" in photo) {
    const holds = (label: string): boolean | undefined => photo.judged!.get(label);
    return { named, holds, isNamed: holds };
  }
  const there = [...named, ...objects.map(({ label }) => label), ...(checklistOf(photo) ?? [])];
  const known = (label: string): boolean =>
    lexicon.isChecked(label) ? Boolean(checklistOf(photo)) : lexicon.isExhaustive(label) && "boxes" in photo;
  return { named, holds: (label) => (known(label) ? there.includes(label) : undefined), isNamed: () => undefined };
}

function nameExamples(seen: Seen[], lexicon: Lexicon): Example[] {
  return seen.flatMap(({ photo, scores, isNamed }) =>
    lexicon
      .namesFor(scores.best[0])
      .slice(0, 2)
      .flatMap((name) => {
        const right = isNamed(name);
        const hasText = "set" in photo && Boolean(kindLabelOf(photo)?.text);
        return right === undefined
          ? []
          : { inputs: nameInputs(scores.evidence(name), hasText, !isOfOneThing(photo)), right };
      }),
  );
}

function nounExamples(seen: Seen[], lexicon: Lexicon): Example[] {
  return seen.flatMap((own) => {
    const others = seen.filter((other) => other !== own && isOfOneThing(other.photo) === isOfOneThing(own.photo));
    const near = sortBy(
      others.map((other) => ({ other, gap: -dot(other.embedding, own.embedding) })),
      ["gap"],
    );
    const offered = uniq([...own.named, ...near.slice(0, NEIGHBOURS).flatMap(({ other }) => other.named)]);
    return offered.flatMap((label) => {
      // One picture of a single thing seldom holds another's subject too.
      const right = isOfOneThing(own.photo) ? lexicon.overlap(label, own.named[0]) : own.holds(label);
      return right === undefined || label === "person" ? [] : { inputs: own.scores.evidenceAnywhere(label), right };
    });
  });
}

async function fit(run: TrainingRun, name: Regression, examples: Example[]): Promise<Weights> {
  const graph = new Graph({ differentiable: true });
  const logits = dense(graph, graph.input("inputs"), name, REGRESSIONS[name], 1, 0);
  const feeds = {
    inputs: stack(examples.map(({ inputs }) => inputs)),
    targets: stack(examples.map(({ right }) => [Number(right)])),
  };
  const weights = await run.fit({
    name,
    graph,
    loss: binaryCrossEntropy(graph, logits, graph.input("targets"), graph.scalar(1 / examples.length)),
    items: [feeds],
    feeds: (all) => all,
    epochs: 800,
    batch: 1,
    rate: 0.1,
    decay: 0,
  });
  const calibration = new Calibration(weights);
  const sure = examples.filter(({ inputs }) => sigmoid(calibration.logit(name, inputs)) >= SURE);
  const [right, found] = [sure, examples.filter((example) => example.right)].map(
    (among) => (100 * sure.filter((example) => example.right).length) / among.length,
  );
  console.error(
    `${name}: of ${examples.length} examples, the sure ones are ${right.toFixed(1)}% right and hold ${found.toFixed(1)}% of the true ones`,
  );
  return weights;
}
