/** What sort of picture this is, whether it is usable, and whether it is worth reading for text. */
import { maxBy } from "es-toolkit";
import type { Graph, Value } from "../networks/graph.ts";
import { regionHead } from "../networks/region-head.ts";
import { sigmoid, type Floats } from "../networks/tensor.ts";
import { resize, type Picture } from "./picture.ts";

export const KINDS = ["photo", "graphic", "screenshot", "chart", "logo", "drawing"] as const;
export const TRAITS = [...KINDS, "text", "blurred"] as const;
export type Kind = (typeof KINDS)[number];
export type Flaw = "blank" | "dark" | "blurred";

export interface Appearance {
  kind: Kind;
  flaw?: Flaw;
  mayHoldText: boolean;
}

/** Each cut-off is a probability. Calling a photo something else loses its caption, so that bar is high. */
export const CUT_OFFS = { notPhoto: 0.9, text: 0.5, blurred: 0.9 };
/** In grey levels of 255. */
const BLANK_RANGE = 6;
const DARK_HIGHLIGHT = 28;

export function appearanceNetwork(graph: Graph): { traits: Value } {
  return { traits: regionHead(graph, { name: "appearance", hidden: 32, labels: TRAITS.length }).presence };
}

export function judgeAppearance(traits: Floats, picture: Picture): Appearance {
  const chance = (trait: (typeof TRAITS)[number]): number => sigmoid(traits.data[TRAITS.indexOf(trait)]);
  const kind = 1 - chance("photo") < CUT_OFFS.notPhoto ? "photo" : maxBy(KINDS.slice(1), chance)!;
  const exposure = exposureFlaw(picture);
  if (exposure === "blank") return { kind, flaw: exposure, mayHoldText: false };
  const blurred = kind === "photo" && chance("blurred") > CUT_OFFS.blurred ? "blurred" : undefined;
  return { kind, flaw: exposure ?? blurred, mayHoldText: chance("text") > CUT_OFFS.text };
}

function exposureFlaw(picture: Picture): Flaw | undefined {
  const { data } = resize(picture, 96, 96);
  const channels = [0, 1, 2].map((channel) => data.filter((_, index) => index % 4 === channel).sort());
  if (channels.every((levels) => levels.at(-1)! - levels[0] <= BLANK_RANGE)) return "blank";
  const highlights = channels.map((levels) => levels[Math.floor(levels.length * 0.998)]);
  return Math.max(...highlights) < DARK_HIGHLIGHT ? "dark" : undefined;
}
