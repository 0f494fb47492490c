/**
 * Pictures like a feed's have no boxes, and alt text that says what pixels cannot. For 570 training pictures,
 * feed-labels.tsv has a name, a plain caption, and the names that a first model offered: the right ones, then the
 * wrong ones. It is model-labelled, by looking at each picture.
 */
import { readFileSync } from "node:fs";
import path from "node:path";
import type { CaptionedPicture, WildPicture } from "./dataset.ts";

const LABELS = new Map(
  readFileSync(new URL("feed-labels.tsv", import.meta.url), "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [name, caption, ...lists] = line.split("\t");
      const verdicts = lists.flatMap((list, side) => list.split(", ").map((label) => [label, !side] as const));
      return [name, { caption, judged: new Map(verdicts.filter(([label]) => label)) }];
    }),
);

/** Those of the pictures that have labels, with them. */
export const feedLabelled = (pictures: WildPicture[]): CaptionedPicture[] =>
  pictures.flatMap((picture) => {
    const labels = LABELS.get(path.parse(picture.file).name);
    return labels ? { ...picture, ...labels } : [];
  });
