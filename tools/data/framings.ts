/** Crops of photos that cut a person's head, and crops like them that do not. */
import { area, centre, type Box } from "../../src/image/geometry.ts";
import type { Random } from "../../src/shared/random.ts";
import type { CocoPhoto } from "./dataset.ts";

/** The person must take this share of the photo, and anyone else no more than a fifth of theirs. */
const MIN_AREA = 0.12;
const CLEARANCE = 0.02;

/** Nothing unless the photo is of one person, with room above their head. Both crops have one size. */
export function framingsOf(photo: CocoPhoto, random: Random): Record<"cut" | "whole", CocoPhoto> | undefined {
  const [box, next] = photo.boxes
    .flatMap(({ label, box, crowd }) => (label === "person" && !crowd ? [box] : []))
    .sort((a, b) => area(b) - area(a));
  if (!box || area(box) < MIN_AREA || box[1] < CLEARANCE || (next && area(next) > area(box) / 5)) return undefined;
  const [width, height] = [(box[2] - box[0]) * photo.width, (box[3] - box[1]) * photo.height];
  if (width > 1.2 * height) return undefined;
  // Boxes do not mark heads. One is about this tall, on a standing person and on a portrait alike.
  const head = Math.min(0.45 * height, 0.27 * width + 0.05 * height) / photo.height;
  const cutAt = box[1] + head * random.between(0.45, 1.2);
  // Some keep all of the width, and some close in on the person.
  const across = random.pick([1, random.between(0.6, 0.9), Math.min(1, (box[2] - box[0]) * random.between(0.9, 1.6))]);
  const down = Math.min(1 - cutAt, across * random.between(0.8, 1.2));
  const left = Math.min(1 - across, Math.max(0, centre(box)[0] - across / 2));
  const from = (top: number, name: string): CocoPhoto => {
    const part: Box = [left, top, left + across, top + down];
    return { ...photo, id: `${photo.id}-${name}-${part.map((edge) => edge.toFixed(3)).join("-")}`, part };
  };
  return { cut: from(cutAt, "cut"), whole: from(Math.max(0, box[1] - random.between(CLEARANCE, 0.1)), "whole") };
}
