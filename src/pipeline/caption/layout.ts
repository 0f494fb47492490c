/** Says where things are. It comes straight from the boxes, so it adds detail without inventing any. */
import pluralize from "pluralize";
import type { Lexicon } from "../../english/lexicon.ts";
import { fixedPhrase, type PhraseKey } from "../../english/phrases.ts";
import { area, centre, type Box } from "../../image/geometry.ts";
import { passage, type Passage } from "../../shared/description.ts";
import { isTrusted } from "../regions/region.ts";
import type { RankedRegion } from "../regions/select.ts";

const MAX_PLACED = 3;
const PLACES = [
  ["placeTopLeft", "placeTop", "placeTopRight"],
  ["placeLeft", "placeMiddle", "placeRight"],
  ["placeBottomLeft", "placeBottom", "placeBottomRight"],
] as const;

/** Only COCO's objects, and the user's own, have boxes good enough for this. */
export function layoutOf(regions: RankedRegion[], lexicon: Lexicon): Passage[] {
  const placed = regions
    .filter((region) => isTrusted(region) && (region.taught || lexicon.isExhaustive(region.label)))
    .slice(0, MAX_PLACED);
  const clauses = placed.map(({ label, name = label, several = 0, box, taught }) =>
    fixedPhrase(placeOf(box), taught ? label : fixedPhrase("layoutThing", several > 0 ? pluralize(name) : name)),
  );
  return placed.length ? [passage("model", "layout", fixedPhrase("layout", clauses.join("; ")), placed)] : [];
}

function placeOf(box: Box): PhraseKey {
  if (area(box) > 0.6) return "placeMost";
  const [x, y] = centre(box);
  return PLACES[y < 0.3 ? 0 : y > 0.7 ? 2 : 1][x < 0.36 ? 0 : x > 0.64 ? 2 : 1];
}
