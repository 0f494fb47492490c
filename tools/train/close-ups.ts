/** Crops around objects. Our photos show most things small and beside people; users' photos are often of one thing. */
import { groupBy, range } from "es-toolkit";
import { toView } from "../../src/image/framing.ts";
import { area, centre, overlap, type Box } from "../../src/image/geometry.ts";
import { Random } from "../../src/shared/random.ts";
import type { CocoPhoto } from "../data/dataset.ts";
import { splitsOf } from "../data/splits.ts";
import type { TrainingRun } from "./training-run.ts";

const PER_CLASS = 16;
/** As a share of the photo. A smaller object would be a blur when enlarged. */
const MIN_AREA = 0.008;
const MIN_SIDE = 0.3;
const MARGIN = [1.1, 2.2] as const;

export function closeUps({ data, seed }: TrainingRun): CocoPhoto[] {
  const random = new Random(seed);
  const objects = splitsOf(data).training.coco.flatMap((photo) =>
    photo.boxes
      .filter(({ label, box, crowd }) => label !== "person" && !crowd && area(box) > MIN_AREA)
      .map((object) => ({ ...object, photo })),
  );
  return Object.values(groupBy(objects, ({ label }) => label)).flatMap((alike) => {
    const order = random.shuffled(alike);
    return range(PER_CLASS).map((index) => {
      const { photo, box } = order[index % order.length];
      return cropped(photo, around(box, random));
    });
  });
}

function around(box: Box, random: Random): Box {
  const longest = Math.max(box[2] - box[0], box[3] - box[1]);
  const side = Math.max(MIN_SIDE, Math.min(0.95, longest * random.between(...MARGIN)));
  const [left, top] = centre(box).map((middle) =>
    Math.min(1 - side, Math.max(0, middle - side * random.between(0.4, 0.6))),
  );
  return [left, top, left + side, top + side];
}

/** The captions speak of the whole photo, so a crop has none. */
function cropped(photo: CocoPhoto, part: Box): CocoPhoto {
  const boxes = photo.boxes
    .filter(({ box }) => overlap(box, part) > 0)
    .map((object) => ({ ...object, box: toView(object.box, part) }));
  return { ...photo, id: `${photo.id}-${part.map((edge) => edge.toFixed(3)).join("-")}`, part, boxes, captions: [] };
}
