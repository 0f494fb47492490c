/** Says where things are. It comes straight from the boxes, so it adds detail without inventing any. */
import pluralize from "pluralize";
import type { Lexicon } from "../../english/lexicon.ts";
import { area, centre, type Box } from "../../image/geometry.ts";
import { isTrusted } from "../regions/choose.ts";
import type { Region } from "../regions/region.ts";

export const LAYOUT_OPENING = "Layout:";
const MAX_PLACED = 3;

/** Only COCO's objects, and the user's own, have boxes good enough for this. */
export function layoutOf(regions: Region[], lexicon: Lexicon): string {
  const placed = regions
    .filter((region) => isTrusted(region) && (region.taught || lexicon.isExhaustive(region.label)))
    .slice(0, MAX_PLACED)
    .map(
      ({ label, several = 0, box, taught }) =>
        `${taught ? label : `the ${several > 0 ? pluralize(label) : label}`} ${placeOf(box)}`,
    );
  return placed.length ? `${LAYOUT_OPENING} ${placed.join("; ")}.` : "";
}

function placeOf(box: Box): string {
  if (area(box) > 0.6) return "filling most of the picture";
  const [x, y] = centre(box);
  const place = [y < 0.3 && "top", y > 0.7 && "bottom", x < 0.36 && "left", x > 0.64 && "right"].filter(Boolean);
  return place.length ? `at the ${place.join(" ")}` : "in the middle";
}
