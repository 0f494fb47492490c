/** What the detector should say of a training photo, and how much each answer counts. */
import { meanBy } from "es-toolkit";
import type { Lexicon } from "../../src/english/lexicon.ts";
import { area, cells, overlap, type Box } from "../../src/image/geometry.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { floats, zeros, type Weights } from "../../src/onnx/tensor.ts";
import { isWorn } from "../../src/pipeline/regions/region.ts";
import { annotate, isConspicuous, type Annotation } from "../data/annotations.ts";
import { checklistOf } from "../data/checklist.ts";
import type { AnyPhoto } from "../data/dataset.ts";

const GRID = cells(CAPTIONER.spec.sizes.patchGrid);
/** Boxes under this share of the picture are too small to see at low resolution, and count neither way. */
const SPECK = 0.003;
const WEIGHTS = { patch: 0.018, checklist: 1.5, maybeUnlabelled: 0.25, named: 1.5 };

export function regionTargets(photo: AnyPhoto, lexicon: Lexicon): Weights {
  const annotation = annotate(photo, lexicon);
  const perLabel = (name: string, of: (label: string) => [target: number, weight: number]): Weights => {
    const pairs = lexicon.data.detectable.map(of);
    const [target, weight] = [0, 1].map((part) => pairs.map((pair) => pair[part]));
    return {
      [`${name}Target`]: floats(target, [1, pairs.length]),
      [`${name}Weight`]: floats(weight, [1, pairs.length]),
    };
  };
  const { captions } = annotation;
  const share = (label: string): number =>
    meanBy(captions, ({ mentions }) => Number(mentions.some((mention) => mention.label === label)));
  // Entities captions are twice as long as the ones that we write by default.
  const namedWeight = WEIGHTS.named * ("sentences" in photo ? WEIGHTS.maybeUnlabelled : 1);
  return {
    ...perLabel("presence", (label) => presenceOf(label, photo, annotation, lexicon)),
    ...perLabel("named", (label) => (captions.length ? [share(label), namedWeight] : [0, 0])),
    ...patchTargets(annotation, "boxes" in photo, lexicon),
  };
}

/** COCO boxes all of its classes but seldom names clothes; Entities boxes only what its captions name. */
function presenceOf(
  label: string,
  photo: AnyPhoto,
  { objects, captions }: Annotation,
  lexicon: Lexicon,
): [number, number] {
  const named = captions.some(({ mentions }) => mentions.some((mention) => mention.label === label));
  const boxes = objects.filter((object) => object.label === label);
  const judged = "caption" in photo ? photo.judged?.get(label) : undefined;
  if (judged !== undefined) return [Number(judged), WEIGHTS.checklist];
  if (lexicon.isChecked(label)) {
    const seen = checklistOf(photo);
    return seen ? [Number(seen.includes(label) || named), WEIGHTS.checklist] : [0, 0];
  }
  if (named || boxes.some(({ box }) => area(box) > SPECK)) return [1, 1];
  if (boxes.length) return [0, 0];
  if (lexicon.isExhaustive(label))
    return [0, "boxes" in photo || isConspicuous(label, lexicon) ? 1 : WEIGHTS.maybeUnlabelled];
  if (!captions.length) return [0, 0];
  const worn = objects.some((object) => object.label === "person") && isWorn(lexicon.categoryOf(label));
  return [0, worn && "boxes" in photo ? WEIGHTS.maybeUnlabelled : 1];
}

function patchTargets({ objects }: Annotation, exhaustive: boolean, lexicon: Lexicon): Weights {
  const { detectable } = lexicon.data;
  const [classesTarget, classesWeight] = [zeros(GRID.length, detectable.length), zeros(1, detectable.length)];
  const boxed = objects.filter(({ label }) => detectable.includes(label) && !lexicon.isSetting(label));
  for (const label of [...boxed.map(({ label }) => label), ...(exhaustive ? lexicon.data.exhaustive : [])]) {
    classesWeight.data[detectable.indexOf(label)] = WEIGHTS.patch;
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
