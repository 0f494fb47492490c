/** CIDEr-D (Vedantam et al. 2015), times 100, with gendered words made neutral on both sides. */
import { mean, range, sumBy } from "es-toolkit";
import { tally } from "../data/tally.ts";
import { neutralWords } from "./words.ts";

const ORDERS = [1, 2, 3, 4];
const LENGTH_SIGMA = 6;

function grams(text: string, order: number): string[] {
  const words = neutralWords(text);
  return range(Math.max(0, words.length - order + 1)).map((start) => words.slice(start, start + order).join(" "));
}

/** `corpus` holds each photo's references, and gives the document frequencies. */
export function ciderScorer(corpus: string[][]): (caption: string, references: string[]) => number {
  const frequency = tally(
    corpus.flatMap((texts) => [...new Set(texts.flatMap((text) => ORDERS.flatMap((n) => grams(text, n))))]),
  );
  const vector = (text: string, order: number): Map<string, number> =>
    new Map(
      [...tally(grams(text, order))].map(([gram, count]) => [
        gram,
        count * Math.log(corpus.length / (frequency.get(gram) ?? 1)),
      ]),
    );
  const similarity = (caption: string, reference: string, order: number): number => {
    const [a, b] = [vector(caption, order), vector(reference, order)];
    const shared = sumBy([...b], ([gram, weight]) => Math.min(a.get(gram) ?? 0, weight) * weight);
    const gap = neutralWords(caption).length - neutralWords(reference).length;
    return (
      shared &&
      (shared / Math.hypot(...a.values()) / Math.hypot(...b.values())) * Math.exp(-(gap ** 2) / (2 * LENGTH_SIGMA ** 2))
    );
  };
  return (caption, references) =>
    1000 * mean(references.flatMap((reference) => ORDERS.map((n) => similarity(caption, reference, n))));
}
