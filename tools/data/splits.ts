/** Which of the training pictures train the weights, and which are kept aside. */
import { partition } from "es-toolkit";
import { Random } from "../../src/shared/random.ts";
import {
  hasPixels,
  type AnyPhoto,
  type CocoPhoto,
  type Dataset,
  type EntitiesPhoto,
  type WildPicture,
} from "./dataset.ts";

/** No stage but calibration sees these, so that what it fits holds for new pictures. */
const CALIBRATION_SHARE = 0.12;

export interface Split {
  coco: CocoPhoto[];
  entities: EntitiesPhoto[];
  wild: WildPicture[];
}

/** These are kept for the evaluation, as a thing that matters to our readers and that no training showed. */
export function mentionsWheelchair(picture: AnyPhoto | WildPicture): boolean {
  const texts = "sentences" in picture ? picture.sentences.map(({ text }) => text) : (picture.captions ?? []);
  return [...texts, "label" in picture && picture.label].some((text) => text && /wheel ?chair/i.test(text));
}

/** Each set comes in a fixed, shuffled order, so its first so many are a fair sample. */
export function splitsOf(data: Dataset): Record<"training" | "calibration", Split> {
  const split = <Item extends AnyPhoto | WildPicture>(all: Item[]): Item[][] => {
    const usable = new Random(1).shuffled(all.filter((item) => hasPixels(item) && !mentionsWheelchair(item)));
    return partition(usable, (_, index) => index >= CALIBRATION_SHARE * usable.length);
  };
  const [coco, entities, wild] = [
    split(data.coco("train")),
    split(data.entities("train")),
    split(data.read<WildPicture>("wild", "train.jsonl")),
  ];
  const [training, calibration] = [0, 1].map((side) => ({
    coco: coco[side],
    entities: entities[side],
    wild: wild[side],
  }));
  return { training, calibration };
}
