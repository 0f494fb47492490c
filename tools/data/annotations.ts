/** COCO and Entities photos in one form: boxes, and captions whose mentions are tied to them. */
import { capitalize, sortBy, uniqBy, upperFirst } from "es-toolkit";
import pluralize from "pluralize";
import type { Lexicon, Mention } from "../../src/english/lexicon.ts";
import { area, enclose, iou, WHOLE, type Box } from "../../src/image/geometry.ts";
import { pool } from "../../src/models/base/grid.ts";
import { unit, type Floats } from "../../src/onnx/tensor.ts";
import { nameOf, type Region } from "../../src/pipeline/regions/region.ts";
import type { RankedRegion } from "../../src/pipeline/regions/select.ts";
import type { AnyPhoto, CaptionedPicture, CocoPhoto, EntitiesPhoto } from "./dataset.ts";
import { labelOfClass } from "./word-lists.ts";

export interface GroundedMention extends Mention {
  /** Empty where nobody boxed it. */
  boxes: Box[];
}

export interface Annotation {
  objects: { label: string; box: Box }[];
  captions: { text: string; mentions: GroundedMention[] }[];
}

export function annotate(photo: AnyPhoto, lexicon: Lexicon): Annotation {
  if ("caption" in photo) return fromModel(photo, lexicon);
  return "boxes" in photo ? fromCoco(photo, lexicon) : fromEntities(photo, lexicon);
}

function fromCoco({ boxes, captions }: CocoPhoto, lexicon: Lexicon): Annotation {
  const objects = boxes
    .map(({ label, box }) => ({ label: labelOfClass(label), box }))
    .sort((a, b) => area(b.box) - area(a.box));
  const ground = (text: string): GroundedMention[] =>
    lexicon.mentions(text).map((mention, index, all) => {
      const candidates = objects.filter(({ label }) => label === mention.label).map(({ box }) => box);
      const earlier = all.slice(0, index).filter(({ label }) => label === mention.label).length;
      // A plural takes every box but the specks; each singular takes the next largest.
      const plural = pluralize.isPlural(text.slice(mention.start, mention.end));
      const large = candidates.filter((box) => area(box) > area(candidates[0]) / 8);
      return { ...mention, boxes: plural ? large : candidates.slice(earlier, earlier + 1) };
    });
  return {
    objects,
    captions: captions.map((text) => capitalize(text.trim())).map((text) => ({ text, mentions: ground(text) })),
  };
}

/** Only the subject has a box, and that is too rough to teach the detector where things are. */
function fromModel({ caption: text, subject }: CaptionedPicture, lexicon: Lexicon): Annotation {
  const found = subject && lexicon.find(text, subject.name);
  const others = lexicon.mentions(text).filter(({ start, end }) => !found || end <= found.start || start >= found.end);
  const label = found && (lexicon.kindsOf(subject.name).find((kind) => lexicon.isExhaustive(kind)) ?? found.label);
  const mentions = [
    ...others.map((noun) => ({ ...noun, boxes: [] })),
    ...(label ? [{ ...found, label, boxes: [subject.box] }] : []),
  ];
  return { objects: [], captions: [{ text, mentions: sortBy(mentions, ["start"]) }] };
}

function fromEntities({ sentences }: EntitiesPhoto, lexicon: Lexicon): Annotation {
  const captions = sentences.map(({ text, phrases }) => ({
    text: upperFirst(text),
    mentions: phrases.flatMap(({ start, text: words, boxes }) => {
      const head = lexicon.mentions(words).at(-1);
      return head ? { label: head.label, start: start + head.start, end: start + head.end, boxes } : [];
    }),
  }));
  const objects = captions.flatMap(({ mentions }) =>
    mentions.flatMap(({ label, boxes }) => boxes.map((box) => ({ label, box }))),
  );
  return { objects: uniqBy(objects, ({ label, box }) => `${label} ${box}`), captions };
}

/** Even one short caption or label would name an animal or a vehicle. */
export const isConspicuous = (label: string, lexicon: Lexicon): boolean =>
  ["animals", "vehicles"].includes(lexicon.categoryOf(label));

/** The region that a perfect detector would give for a mention. */
export function trueRegion(
  { label, boxes }: Pick<GroundedMention, "label" | "boxes">,
  tokens: Floats,
  lexicon: Lexicon,
): RankedRegion {
  const whole = !boxes.length || lexicon.isSetting(label);
  const box = whole ? WHOLE : enclose(boxes);
  const features = unit(pool(tokens, box));
  const count = whole ? 1 : boxes.length;
  const category = lexicon.categoryOf(label);
  return { id: label, box, label, category, confidence: 1, interest: 1, salience: 1, features, count };
}

const MATCH_IOU = 0.4;

/**
 * The detections that are the thing mentioned, by one of its boxes or all of them together. Patches are coarse and
 * a small thing's box seldom matches, so the closest of that name stands in.
 */
export function meantBy<Item extends Region>(
  { label, boxes }: GroundedMention,
  regions: Item[],
  lexicon: Lexicon,
): Item[] {
  const places = boxes.length ? [...boxes, enclose(boxes)] : [WHOLE];
  const fit = (region: Item): number => Math.max(...places.map((box) => iou(box, region.box)));
  const alike = regions.filter(
    (region) => lexicon.kindsOf(nameOf(region)).includes(label) || lexicon.kindsOf(label).includes(region.label),
  );
  const bar = Math.min(MATCH_IOU, Math.max(...alike.map(fit)));
  return alike.filter((region) => fit(region) >= bar);
}
