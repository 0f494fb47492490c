/** CHAIR-s (Rohrbach et al. 2018): whether a caption names a COCO class that neither the boxes nor the references have. */
import { compact, difference } from "es-toolkit";
import type { CocoPhoto } from "../data/dataset.ts";
import { plainWords } from "./words.ts";

/** Before another noun these only qualify it: an orange cat is no fruit. */
const QUALIFIERS = ["adult", "baby", "orange", "passenger"];
const ENDS_PHRASE = ["and", "in", "is", "on", "with"];

export function chairScorer(synonyms: Record<string, string[]>): (caption: string, photo: CocoPhoto) => boolean {
  const classes = new Map(
    Object.entries(synonyms).flatMap(([label, others]) => [label, ...others].map((name) => [name, label])),
  );
  const classOf = (name: string): string | undefined =>
    classes.get(name) ?? classes.get(name.replace(/s$/, "")) ?? classes.get(name.replace(/es$/, ""));
  const namedIn = (text: string): string[] => {
    const [words, found] = [plainWords(text), [] as (string | undefined)[]];
    for (let index = 0; index < words.length; index++) {
      const [word, next] = words.slice(index);
      const pair = next && classOf(`${word} ${next}`);
      if (pair) index++;
      if (pair || !(QUALIFIERS.includes(word) && next && !ENDS_PHRASE.includes(next)))
        found.push(pair || classOf(word));
    }
    return compact(found);
  };
  return (caption, { boxes, captions }) =>
    difference(namedIn(caption), [...boxes.map(({ label }) => label), ...captions.flatMap(namedIn)]).length > 0;
}
