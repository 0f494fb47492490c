import { sortBy } from "es-toolkit";
import { seedOf } from "../../shared/random.ts";

interface Replayable {
  id: string;
  createdAt: number;
  pinned: boolean;
}

/** The newest follow a habit that changes, and the older ones keep what the newest do not show. */
const REPLAYED = { newest: 16, older: 16 };

/**
 * The corrections that habits are fitted on, oldest first. Their number is bounded, and so is the cost. Older ones are
 * drawn by their ids, so that one more correction changes the sample by little.
 */
export function replayed<Item extends Replayable>(all: Item[]): Item[] {
  const byAge = sortBy(all, ["createdAt", "id"]);
  const older = byAge.slice(0, -REPLAYED.newest).filter(({ pinned }) => !pinned);
  const leftOut = new Set(sortBy(older, [({ id }) => seedOf(id)]).slice(REPLAYED.older));
  return byAge.filter((item) => !leftOut.has(item));
}
