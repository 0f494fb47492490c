/** What sort of picture this is, whether it is usable, and whether it is worth reading for text. */
import { maxBy } from "es-toolkit";
import { resize, type Picture } from "../image/picture.ts";
import type { Graph, Value } from "../onnx/graph.ts";
import type { Floats } from "../onnx/tensor.ts";
import { patchHead } from "./regions/patch-head.ts";

const KINDS = ["photo", "graphic", "screenshot", "chart", "logo", "drawing"] as const;
export const TRAITS = [...KINDS, "text", "blurred"] as const;
export type Kind = (typeof KINDS)[number];
export type Flaw = "blank" | "dark" | "blurred";

export interface Appearance {
  kind: Kind;
  flaw?: Flaw;
  text: "none" | "possible" | "likely";
  /** Blurred enough that a caption is a guess. */
  soft: boolean;
}

/**
 * Logits, set on real pictures since the head learned from rendered ones. Calling a photo something else loses its
 * caption, so that takes strong evidence. A false alarm for text costs only time, so that takes little.
 */
const CUT_OFFS = { notPhoto: -2.5, otherKind: 0, text: -4, likelyText: 0, blurred: 5.5, soft: -3 };
/** In grey levels of 255. */
const BLANK_RANGE = 6;
const DARK_HIGHLIGHT = 28;

export function appearanceNetwork(graph: Graph): { traits: Value } {
  return { traits: patchHead(graph, { name: "appearance", hidden: 32, labels: TRAITS.length }).verdict("whole") };
}

export function classifyAppearance(traits: Floats, picture: Picture): Appearance {
  const logit = (trait: (typeof TRAITS)[number]): number => traits.data[TRAITS.indexOf(trait)];
  const exposure = exposureFlaw(picture);
  const mayHoldText = exposure !== "blank" && logit("text") > CUT_OFFS.text;
  const other = maxBy(KINDS.slice(1), logit)!;
  const clearly = logit(other) > CUT_OFFS.otherKind && (other === "screenshot" || logit(other) > logit("photo"));
  const kind = clearly ? other : logit("photo") > CUT_OFFS.notPhoto ? "photo" : mayHoldText ? "graphic" : "drawing";
  const lightOnDark = exposure === "dark" && logit("text") > CUT_OFFS.likelyText;
  const flaw = (lightOnDark ? undefined : exposure) ?? (logit("blurred") > CUT_OFFS.blurred ? "blurred" : undefined);
  const text = !mayHoldText ? "none" : logit("text") > CUT_OFFS.likelyText ? "likely" : "possible";
  return { kind, flaw, text, soft: logit("blurred") > CUT_OFFS.soft };
}

function exposureFlaw(picture: Picture): Flaw | undefined {
  const { data } = resize(picture, 96, 96);
  const channels = [0, 1, 2].map((channel) => data.filter((_, index) => index % 4 === channel).sort());
  if (channels.every((levels) => levels.at(-1)! - levels[0] <= BLANK_RANGE)) return "blank";
  const highlights = channels.map((levels) => levels[Math.floor(levels.length * 0.998)]);
  return Math.max(...highlights) < DARK_HIGHLIGHT ? "dark" : undefined;
}
