/** Corrections in the form that the decoder trains on. */
import { sortBy } from "es-toolkit";
import { unit, type Floats } from "../networks/tensor.ts";
import { pool } from "../pipeline/encoder.ts";
import type { Box } from "../pipeline/geometry.ts";
import type { Lexicon } from "../pipeline/lexicon.ts";
import { pointerTo, type Pointer } from "../pipeline/pointer.ts";
import type { Region } from "../pipeline/region.ts";
import { cut, type Script } from "../pipeline/script.ts";
import { MAX_DETAIL } from "../shared/limits.ts";
import type { Subject } from "./subject.ts";

export interface Example {
  image: Floats;
  scripts: Script[];
}

export function scriptOf(caption: string, { term, region }: Subject, regions: Region[], lexicon: Lexicon): Script {
  const taught = term ? lexicon.find(caption, term) : undefined;
  const nouns = lexicon
    .mentions(caption)
    .filter(({ start, end }) => !taught || end <= taught.start || start >= taught.end);
  const stops = nouns.map(({ label, end }): { end: number; pointer: Pointer } => {
    const detected = regions.find((candidate) => candidate.label === label);
    return { end, pointer: detected ? pointerTo(detected) : {} };
  });
  if (taught) stops.push({ end: taught.end, pointer: { region, label: term, taught: true } });
  const ordered = sortBy(stops, ["end"]).slice(0, MAX_DETAIL);
  if (!ordered.length) ordered.push({ end: caption.length, pointer: { region } });
  const texts = cut(
    caption,
    ordered.map(({ end }) => end),
  );
  const pieces = ordered.map(({ pointer }, index) => ({ pointer, text: texts[index] }));
  // A marked region that the caption leaves out is still learned, as a phrase of its own.
  const unsaid = term && !taught ? [{ pointer: { region, label: term, taught: true }, text: ` and ${term}` }] : [];
  return { pieces: [...pieces, ...unsaid] };
}

export function moved(region: Region, image: Floats, move: (box: Box) => Box): Region {
  const box = move(region.box);
  return { ...region, box, features: unit(pool(image, box)) };
}
