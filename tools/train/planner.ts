/** Trains counting, grouping, selection and ordering. */
import { chunk, meanBy, partition, range, uniqBy } from "es-toolkit";
import type { Lexicon } from "../../src/english/lexicon.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { Graph, type Value } from "../../src/onnx/graph.ts";
import { binaryCrossEntropy, crossEntropy } from "../../src/onnx/losses.ts";
import type { Feeds } from "../../src/onnx/runtime.ts";
import { floats, ints, stack, type Floats, type Weights } from "../../src/onnx/tensor.ts";
import { Detector } from "../../src/pipeline/regions/detector.ts";
import { adjacent, group, groupingNetwork, pairInputs } from "../../src/pipeline/regions/group.ts";
import { LabelScorer } from "../../src/pipeline/regions/label-scores.ts";
import { MAX_ORDERED, orderingInputs, sinkhornNetwork } from "../../src/pipeline/regions/order.ts";
import type { Region } from "../../src/pipeline/regions/region.ts";
import { selectionInputs, selectionNetwork } from "../../src/pipeline/regions/select.ts";
import { Random } from "../../src/shared/random.ts";
import { annotate, meantBy, trueRegion, type Annotation } from "../data/annotations.ts";
import { showsPeople } from "../data/dataset.ts";
import { splitsOf } from "../data/splits.ts";
import { trainCounting } from "./counting.ts";
import { Encodings, loadLexicon, rebalanced } from "./encodings.ts";
import { windowEmbeddings } from "./labels.ts";
import { dropChannels } from "./regions.ts";
import { modelCaptioned } from "./teacher-captions.ts";
import type { TrainingRun } from "./training-run.ts";

/** Beside all the COCO photos without people. */
const PHOTOS = { people: 700, entities: 300 };

export async function trainPlanner(run: TrainingRun): Promise<void> {
  const [encodings, lexicon] = [await Encodings.open(run), await loadLexicon()];
  const [tokenizer, { spec }] = [await CAPTIONER.loadTokenizer(modelFiles), CAPTIONER];
  const counting = await trainCounting(run, encodings, lexicon);
  const grouping = await trainGrouping(run, lexicon);
  const detector = await Detector.load(nodeRuntime, modelFiles, lexicon);
  const scorer = await LabelScorer.load(nodeRuntime, modelFiles, lexicon);
  const groupGraph = new Graph({ frozen: grouping });
  const grouper = await nodeRuntime(groupGraph, groupingNetwork(groupGraph));
  const { coco, entities } = splitsOf(run.data).training;
  const [people, others] = partition(coco, showsPeople);
  const photos = [...others, ...people.slice(0, PHOTOS.people), ...entities.slice(0, PHOTOS.entities)];

  const random = new Random(run.seed);
  const selections: Feeds[] = [];
  const orders: Region[][] = [];
  const unseen = run.data.coco("no-pixels");
  for (const photo of [...rebalanced(photos, 2), ...(await modelCaptioned(run))]) {
    const { patches, tokens: image } = await encodings.ofPhoto(photo);
    const scores = await scorer.score(await windowEmbeddings(run, photo));
    const { captions } = annotate(photo, lexicon);
    // The head knows its training photos too well, so it sees them through noise.
    const { regions: alone } = await detector.detect({ patches: dropChannels(patches, random), tokens: image }, scores);
    const regions = [...alone, ...(await group(grouper, alone)).filter(({ count }) => count > 1)];
    const meant = captions.map(({ mentions }) => mentions.flatMap((mention) => meantBy(mention, regions, lexicon)));
    const shares = regions.map((region) => meanBy(meant, (named) => Number(named.includes(region))));
    if (regions.length) selections.push({ ...selectionInputs(regions, tokenizer), ...targetsOf(shares) });
    orders.push(...ordersOf(captions, image, lexicon));
    // Photos without pixels show the order for scenes that ours lack. Another photo's features are noise to ignore.
    const other = unseen.pop();
    if (other) orders.push(...ordersOf(annotate(other, lexicon).captions, image, lexicon));
  }

  const selection = await run.fit({
    name: "selection",
    ...yesOrNo((graph) => selectionNetwork(graph, spec.sizes)),
    items: selections,
    feeds: (feeds) => feeds,
    epochs: 8,
    batch: 16,
    rate: 3e-3,
    decay: 0.1,
  });
  const graph = new Graph({ differentiable: true });
  const { logits } = sinkhornNetwork(graph, spec.sizes);
  const ordering = await run.fit({
    name: "ordering",
    graph,
    loss: crossEntropy(graph, logits, graph.indexInput("targets"), graph.scalar(0.25)),
    items: orders,
    // The network treats its rows alike, so they may come in the right order.
    feeds: (order) => ({ ...orderingInputs(order, tokenizer), targets: ints(range(order.length), [order.length, 1]) }),
    epochs: 5,
    batch: 16,
    rate: 2e-3,
    decay: 0.1,
  });
  await run.publish("planner.safetensors", { ...counting, ...grouping, ...selection, ...ordering });
}

function ordersOf(captions: Annotation["captions"], image: Floats, lexicon: Lexicon): Region[][] {
  return captions
    .slice(0, 3)
    .map(({ mentions }) => uniqBy(mentions, ({ label }) => label).slice(0, MAX_ORDERED))
    .filter((distinct) => distinct.length > 1)
    .map((distinct) => distinct.map((mention) => trueRegion(mention, image, lexicon)));
}

/** Two boxes of one label belong together when one phrase names both. That needs no pixels. */
function trainGrouping(run: TrainingRun, lexicon: Lexicon): Promise<Weights> {
  const pairs = run.data.entities("train").flatMap((photo) => {
    const boxes = annotate(photo, lexicon).captions[2]?.mentions.flatMap((mention) =>
      mention.boxes.slice(0, 4).map((box) => ({ mention, box, category: lexicon.categoryOf(mention.label) })),
    );
    return (boxes ?? []).flatMap((a, index, all) =>
      all
        .slice(0, index)
        .filter((b) => a.mention.label === b.mention.label && adjacent(a, b))
        .map((b) => ({ inputs: pairInputs(a, b), together: Number(a.mention === b.mention) })),
    );
  });
  return run.fit({
    name: "grouping",
    ...yesOrNo(groupingNetwork),
    items: chunk(new Random(run.seed).shuffled(pairs), 128),
    feeds: (batch) => ({
      pairs: stack(batch.map(({ inputs }) => inputs)),
      ...targetsOf(batch.map(({ together }) => together)),
    }),
    epochs: 15,
    batch: 1,
    rate: 5e-3,
  });
}

function yesOrNo(network: (graph: Graph) => { logits: Value }): { graph: Graph; loss: Value } {
  const graph = new Graph({ differentiable: true });
  return { graph, loss: binaryCrossEntropy(graph, network(graph).logits, graph.input("targets"), graph.scalar(0.1)) };
}

const targetsOf = (values: number[]): Feeds => ({ targets: floats(values, [values.length, 1]) });
