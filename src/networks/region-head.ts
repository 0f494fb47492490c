/** The detector: a small head on the patch features that the captioner needs anyway. */
import type { Graph, Value } from "./graph.ts";
import { dense } from "./layers.ts";
import { add, addRow, logSumExp, mul, relu, sumOver } from "./ops.ts";

export interface HeadShape {
  name: string;
  width: number;
  hidden: number;
  patches: number;
  labels: number;
}

/** Most labels are absent from most patches; starting there saves the first epoch. */
const PRIOR_LOGIT = -6;

/**
 * Input: patches [patches, width]. Outputs: classes [patches, labels], logits of what each patch shows, and
 * presence [1, labels], of what the picture holds. Presence pools the classes, so a label that captions name but
 * nobody boxed still learns where it is.
 */
export function patchClassifier(g: Graph, shape: HeadShape): { hidden: Value; classes: Value; presence: Value } {
  const { name, width, labels } = shape;
  const patches = g.input("patches");
  const whole = mul(g, sumOver(g, patches, 0), g.scalar(1 / shape.patches));
  const local = dense(g, patches, `${name}/local`, width, shape.hidden, 0.5);
  const hidden = relu(g, addRow(g, local, dense(g, whole, `${name}/context`, width, shape.hidden, 0.5)), 0.05);
  const classes = add(g, dense(g, hidden, `${name}/classes`, shape.hidden, labels, 0.3), g.scalar(PRIOR_LOGIT));
  const pooled = add(g, logSumExp(g, classes, 0), g.scalar(-2.5));
  return { hidden, classes, presence: add(g, pooled, dense(g, whole, `${name}/whole`, width, labels, 0)) };
}

/** Adds sides [patches, 4·categories]: how far each category's box reaches left, up, right and down from a patch. */
export function regionHead(
  g: Graph,
  shape: HeadShape,
  categories: number,
): Record<"classes" | "presence" | "sides", Value> {
  const { hidden, classes, presence } = patchClassifier(g, shape);
  const reach = dense(g, hidden, `${shape.name}/sides`, shape.hidden, 4 * categories, 0.1);
  return { classes, presence, sides: add(g, mul(g, reach, g.scalar(0.1)), g.scalar(0.15)) };
}
