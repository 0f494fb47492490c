/** Corrections in the form that the decoder trains on. */
import { sortBy } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import type { Box } from "../../image/geometry.ts";
import { pool } from "../../models/base/grid.ts";
import { unit, type Floats } from "../../onnx/tensor.ts";
import { pointerTo, type Pointer } from "../../pipeline/caption/pointer.ts";
import { cut, type TargetCaption } from "../../pipeline/caption/targets.ts";
import type { Region } from "../../pipeline/regions/region.ts";
import { MAX_DETAIL } from "../../shared/limits.ts";

export interface Example {
  image: Floats;
  captions: TargetCaption[];
}

export function targetCaption(
  caption: string,
  { term, region }: { term?: string; region: Region },
  regions: Region[],
  lexicon: Lexicon,
): TargetCaption {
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
