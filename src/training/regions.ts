/** Trains the detector on the distilled tower's patch features. */
import { Graph } from "../networks/graph.ts";
import { binaryCrossEntropy } from "../networks/losses.ts";
import { add } from "../networks/ops.ts";
import { PATCH_GRID } from "../networks/region-head.ts";
import { zeros, type Floats, type Weights } from "../networks/tensor.ts";
import { detector } from "../pipeline/detection.ts";
import { area, cells, overlap, type Box } from "../pipeline/geometry.ts";
import type { Lexicon } from "../pipeline/lexicon.ts";
import type { Random } from "../shared/random.ts";
import { annotate, type Annotation } from "./annotations.ts";
import { Glances, loadLexicon, rebalanced, trainingPhotos } from "./glances.ts";
import { priorShifts } from "./priors.ts";
import type { Workbench } from "./workbench.ts";

const GRID = cells(PATCH_GRID);
/** Boxes under this share of the picture are too small to see at a glance, and count neither way. */
const SPECK = 0.003;
const PATCH_WEIGHT = 0.06;
const DROPOUT = 0.3;

export async function trainRegions(bench: Workbench): Promise<void> {
  const [glances, lexicon] = [await Glances.open(bench), await loadLexicon()];
  const graph = new Graph({ differentiable: true });
  const losses = Object.entries(detector(graph, lexicon)).map(([name, value]) =>
    binaryCrossEntropy(graph, value, graph.input(`${name}Target`), graph.input(`${name}Weight`)),
  );
  const items = rebalanced(trainingPhotos(bench), 2);
  const weights = await bench.fit({
    name: "regions",
    graph,
    loss: losses.reduce((a, b) => add(graph, a, b)),
    items,
    async feeds(photo, random) {
      const [annotation, exhaustive] = [annotate(photo, lexicon), "boxes" in photo];
      return {
        patches: dropChannels((await glances.ofPhoto(photo)).patches, random),
        ...presenceTargets(annotation, exhaustive, lexicon),
        ...patchTargets(annotation, exhaustive, lexicon),
      };
    },
    epochs: 6,
    batch: 8,
    rate: 2e-3,
    decay: 0.1,
  });
  priorShifts(bench.data, items, lexicon).forEach(
    (shift, label) => (weights["regions/whole.bias"].data[label] += shift),
  );
  await bench.publish("regions.safetensors", weights);
}

export function dropChannels(patches: Floats, random: Random): Floats {
  const { data, dims } = patches;
  const kept = new Float32Array(dims[1]).map(() => (random.chance(DROPOUT) ? 0 : 1 / (1 - DROPOUT)));
  for (let start = 0; start < data.length; start += kept.length) {
    for (let channel = 0; channel < kept.length; channel++) data[start + channel] *= kept[channel];
  }
  return patches;
}

/** COCO boxes all of its classes but seldom names clothes; Entities boxes only what its captions name. */
function presenceTargets({ objects, captions }: Annotation, exhaustive: boolean, lexicon: Lexicon): Weights {
  const { detectable } = lexicon.data;
  const named = new Set(captions.flatMap(({ mentions }) => mentions.map(({ label }) => label)));
  const [presenceTarget, presenceWeight] = [zeros(1, detectable.length), zeros(1, detectable.length)];
  const people = objects.some(({ label }) => label === "person");
  detectable.forEach((label, index) => {
    const boxes = objects.filter((object) => object.label === label);
    const present = named.has(label) || boxes.some(({ box }) => area(box) > SPECK);
    const worn = people && ["clothing", "bodyparts"].includes(lexicon.categoryOf(label));
    const boxedByCoco = lexicon.isExhaustive(label);
    const maybeUnlabelled = exhaustive ? worn && !boxedByCoco : boxedByCoco;
    presenceTarget.data[index] = Number(present);
    presenceWeight.data[index] = present ? 1 : boxes.length ? 0 : maybeUnlabelled ? 0.25 : 1;
  });
  return { presenceTarget, presenceWeight };
}

function patchTargets({ objects }: Annotation, exhaustive: boolean, lexicon: Lexicon): Weights {
  const { detectable } = lexicon.data;
  const [classesTarget, classesWeight] = [zeros(GRID.length, detectable.length), zeros(1, detectable.length)];
  const boxed = objects.filter(({ label }) => detectable.includes(label) && !lexicon.isSetting(label));
  for (const label of [...boxed.map(({ label }) => label), ...(exhaustive ? lexicon.data.exhaustive : [])]) {
    classesWeight.data[detectable.indexOf(label)] = PATCH_WEIGHT;
  }
  for (const { label, box } of boxed) {
    for (const patch of patchesUnder(box))
      classesTarget.data[patch * detectable.length + detectable.indexOf(label)] = 1;
  }
  return { classesTarget, classesWeight };
}

function patchesUnder(box: Box): number[] {
  const shares = GRID.map((cell) => overlap(cell, box));
  const most = Math.max(...shares);
  return shares.flatMap((share, patch) => (share > most * 0.6 ? [patch] : []));
}
