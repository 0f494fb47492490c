/** What sort of picture this is, whether it is usable, and whether it is worth reading for text. */
import { maxBy, zipObject } from "es-toolkit";
import { resize, type Picture } from "../image/picture.ts";
import type { ModelSizes } from "../models/base/vision-language.ts";
import type { Graph, Value } from "../onnx/graph.ts";
import type { Floats } from "../onnx/tensor.ts";
import { KINDS, type Kind } from "../shared/description.ts";
import { patchHead } from "./regions/patch-head.ts";
import type { TextChance } from "./text/read.ts";

export const TRAITS = [...KINDS, "text", "blurred"] as const;
export type Flaw = "blank" | "dark" | "blurred";

export interface Appearance {
  kind: Kind;
  flaw?: Flaw;
  text: TextChance;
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

export function appearanceNetwork(graph: Graph, sizes: ModelSizes): { traits: Value } {
  return {
    traits: patchHead(graph, sizes, { name: "appearance", hidden: 32, labels: TRAITS.length }).verdict("whole"),
  };
}

type Logits = Record<(typeof TRAITS)[number], number>;

export function classifyAppearance(traits: Floats, picture: Picture): Appearance {
  const logits: Logits = zipObject([...TRAITS], [...traits.data]);
  const exposure = exposureFlaw(picture);
  const text = exposure === "blank" ? "none" : textChance(logits);
  // Dim letters on black are a dark theme, and not a failed photo.
  const exposed = exposure === "dark" && text === "likely" ? undefined : exposure;
  return {
    kind: kindOf(logits, text),
    flaw: exposed ?? (logits.blurred > CUT_OFFS.blurred ? "blurred" : undefined),
    text,
    soft: logits.blurred > CUT_OFFS.soft,
  };
}

const textChance = ({ text }: Logits): TextChance =>
  text > CUT_OFFS.likelyText ? "likely" : text > CUT_OFFS.text ? "possible" : "none";

/** Each kind has a logit of its own, so several may be high, or none. */
function kindOf(logits: Logits, text: TextChance): Kind {
  const other = maxBy(KINDS.slice(1), (kind) => logits[kind])!;
  // Screenshots often hold photos, so that kind need not beat "photo".
  if (logits[other] > CUT_OFFS.otherKind && (other === "screenshot" || logits[other] > logits.photo)) return other;
  if (logits.photo > CUT_OFFS.notPhoto) return "photo";
  // It is no photo and nothing else fits, so it gets one of the two vaguest names.
  return text === "none" ? "drawing" : "graphic";
}

function exposureFlaw(picture: Picture): Flaw | undefined {
  const { data } = resize(picture, 96, 96);
  const channels = [0, 1, 2].map((channel) => data.filter((_, index) => index % 4 === channel).sort());
  if (channels.every((levels) => levels.at(-1)! - levels[0] <= BLANK_RANGE)) return "blank";
  const highlights = channels.map((levels) => levels[Math.floor(levels.length * 0.998)]);
  return Math.max(...highlights) < DARK_HIGHLIGHT ? "dark" : undefined;
}
