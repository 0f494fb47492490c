import type { PartInputs, PartName } from "../../models/base/parts.ts";

/** Runs of one kind use the same shaders, gain alike from a GPU, and come about as near to the CPU's results. */
export type RunKind = "vision low" | "vision full" | "namer" | "few rows" | "many rows";

/** From this many rows on, the runtime multiplies with another shader. */
const MANY_ROWS = 4;

export function kindOf(input: PartInputs[PartName]): RunKind {
  if ("feeds" in input) return input.feeds.embedded.dims[0] < MANY_ROWS ? "few rows" : "many rows";
  return "resolution" in input ? `vision ${input.resolution}` : "namer";
}
