/** Trains counting, grouping, selection and ordering. */
import { chunk, meanBy, range, uniqBy } from "es-toolkit";
import { modelFiles } from "../cli/model-files.ts";
import { nodeRuntime } from "../cli/node-runtime.ts";
import { weightsOf } from "../models/packs.ts";
import { Graph, type Value } from "../networks/graph.ts";
import { binaryCrossEntropy, crossEntropy } from "../networks/losses.ts";
import { groupingNetwork, MAX_ORDERED, selectionNetwork, sinkhornNetwork } from "../networks/planner.ts";
import type { Feeds } from "../networks/runtime.ts";
import { floats, ints, stack, type Floats, type Weights } from "../networks/tensor.ts";
import { detect, detector } from "../pipeline/detection.ts";
import { enclose, iou, WHOLE } from "../pipeline/geometry.ts";
import { adjacent, group, pairInputs } from "../pipeline/grouping.ts";
import type { Lexicon } from "../pipeline/lexicon.ts";
import { orderingInputs } from "../pipeline/ordering.ts";
import type { Region } from "../pipeline/region.ts";
import { selectionInputs } from "../pipeline/selection.ts";
import { Tokens } from "../pipeline/tokens.ts";
import { Random } from "../shared/random.ts";
import { annotate, trueRegion, type Annotation, type GroundedMention } from "./annotations.ts";
import { trainCounting } from "./counting.ts";
import { Glances, loadLexicon, rebalanced, trainingPhotos } from "./glances.ts";
import type { Workbench } from "./workbench.ts";

const MATCH_IOU = 0.4;

export async function trainPlanner(bench: Workbench): Promise<void> {
  const [glances, lexicon, tokens] = [await Glances.open(bench), await loadLexicon(), await Tokens.load(modelFiles)];
  const counting = await trainCounting(bench, glances, lexicon);
  const grouping = await trainGrouping(bench, lexicon);
  const frozen = { ...grouping, ...(await weightsOf(modelFiles, "regions.safetensors")) };
  const [headGraph, groupGraph] = [new Graph({ frozen }), new Graph({ frozen })];
  const head = await nodeRuntime(headGraph, detector(headGraph, lexicon));
  const grouper = await nodeRuntime(groupGraph, groupingNetwork(groupGraph));

  const selections: Feeds[] = [];
  const orders: Region[][] = [];
  const unseen = bench.data.coco("no-pixels");
  for (const photo of rebalanced(trainingPhotos(bench), 3)) {
    const { patches, tokens: image } = await glances.ofPhoto(photo);
    const { captions } = annotate(photo, lexicon);
    const alone = detect(await head.run({ patches }), image, lexicon).regions;
    const regions = [...alone, ...(await group(grouper, alone)).filter(({ count }) => count > 1)];
    const meant = captions.map(({ mentions }) => mentions.flatMap((mention) => meantBy(mention, regions)));
    const shares = regions.map((region) => meanBy(meant, (named) => Number(named.includes(region))));
    if (regions.length) selections.push({ ...selectionInputs(regions, tokens), ...targetsOf(shares) });
    orders.push(...ordersOf(captions, image, lexicon));
    // Photos without pixels show the order for scenes that ours lack. Another photo's features are noise to ignore.
    const other = unseen.pop();
    if (other) orders.push(...ordersOf(annotate(other, lexicon).captions, image, lexicon));
  }

  const selection = await bench.fit({
    name: "selection",
    ...yesOrNo((graph) => selectionNetwork(graph, tokens.width)),
    items: selections,
    feeds: (feeds) => feeds,
    epochs: 5,
    batch: 16,
    rate: 3e-3,
    decay: 0.1,
  });
  const graph = new Graph({ differentiable: true });
  const { logits } = sinkhornNetwork(graph, tokens.width);
  const ordering = await bench.fit({
    name: "ordering",
    graph,
    loss: crossEntropy(graph, logits, graph.indexInput("targets"), graph.scalar(0.25)),
    items: orders,
    // The network treats its rows alike, so they may come in the right order.
    feeds: (order) => ({ ...orderingInputs(order, tokens), targets: ints(range(order.length), [order.length, 1]) }),
    epochs: 3,
    batch: 16,
    rate: 2e-3,
    decay: 0.1,
  });
  await bench.publish("planner.safetensors", { ...counting, ...grouping, ...selection, ...ordering });
}

function ordersOf(captions: Annotation["captions"], image: Floats, lexicon: Lexicon): Region[][] {
  return captions
    .slice(0, 3)
    .map(({ mentions }) => uniqBy(mentions, ({ label }) => label).slice(0, MAX_ORDERED))
    .filter((distinct) => distinct.length > 1)
    .map((distinct) => distinct.map((mention) => trueRegion(mention, image, lexicon)));
}

/**
 * The detections that are the thing mentioned, by one of its boxes or all of them together. Patches are coarse and
 * a small thing's box seldom matches, so the closest of that name stands in.
 */
export function meantBy<Item extends Region>({ label, boxes }: GroundedMention, regions: Item[]): Item[] {
  const places = boxes.length ? [...boxes, enclose(boxes)] : [WHOLE];
  const fit = (region: Item): number => Math.max(...places.map((box) => iou(box, region.box)));
  const alike = regions.filter((region) => region.label === label);
  const bar = Math.min(MATCH_IOU, Math.max(...alike.map(fit)));
  return alike.filter((region) => fit(region) >= bar);
}

/** Two boxes of one label belong together when one phrase names both. That needs no pixels. */
function trainGrouping(bench: Workbench, lexicon: Lexicon): Promise<Weights> {
  const pairs = bench.data.entities("train").flatMap((photo) => {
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
  return bench.fit({
    name: "grouping",
    ...yesOrNo(groupingNetwork),
    items: chunk(new Random(bench.seed).shuffled(pairs), 128),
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
