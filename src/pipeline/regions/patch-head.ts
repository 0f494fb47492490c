/** A small classifier on the patch features that the captioner needs anyway. */
import type { ModelSizes } from "../../models/base/vision-language.ts";
import type { Graph, Value } from "../../onnx/graph.ts";
import { dense } from "../../onnx/layers.ts";
import { add, addRow, logSumExp, mul, relu, sumOver } from "../../onnx/ops.ts";

/** Most labels are absent from most patches and pictures; starting there saves the first epoch. */
const PRIOR_LOGITS = { patch: -6, picture: -2.5 };

/**
 * Input: patches [patches, width]. `classes` [patches, labels] holds logits of what each patch shows, and each
 * `verdict` [1, labels] those of one question about the whole picture. Verdicts pool the classes, so a label that
 * captions name but nobody boxed still learns where it is.
 */
export function patchHead(
  g: Graph,
  { patchGrid, patchWidth }: ModelSizes,
  { name, hidden, labels }: { name: string; hidden: number; labels: number },
): { classes: Value; verdict(question: string): Value } {
  const patches = g.input("patches");
  const whole = mul(g, sumOver(g, patches, 0), g.scalar(1 / patchGrid ** 2));
  const local = dense(g, patches, `${name}/local`, patchWidth, hidden, 0.5);
  const units = relu(g, addRow(g, local, dense(g, whole, `${name}/context`, patchWidth, hidden, 0.5)), 0.05);
  const direct = dense(g, patches, `${name}/direct`, patchWidth, labels, 0);
  const evidence = add(g, direct, dense(g, units, `${name}/classes`, hidden, labels, 0.3));
  const classes = add(g, evidence, g.scalar(PRIOR_LOGITS.patch));
  const pooled = add(g, logSumExp(g, classes, 0), g.scalar(PRIOR_LOGITS.picture));
  return {
    classes,
    verdict: (question) => add(g, pooled, dense(g, whole, `${name}/${question}`, patchWidth, labels, 0)),
  };
}
