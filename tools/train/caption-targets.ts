/** Turns a photo's captions into what the caption LoRA learns from. */
import { lowerFirst, uniqBy } from "es-toolkit";
import type { Lexicon } from "../../src/english/lexicon.ts";
import { nounPhrase } from "../../src/english/noun-phrases.ts";
import { WHOLE } from "../../src/image/geometry.ts";
import type { Floats } from "../../src/onnx/tensor.ts";
import type { Pointer } from "../../src/pipeline/caption/pointer.ts";
import { cut, type TargetCaption } from "../../src/pipeline/caption/targets.ts";
import { MAX_DETAIL } from "../../src/shared/limits.ts";
import type { Random } from "../../src/shared/random.ts";
import { trueRegion, type Annotation, type GroundedMention } from "../data/annotations.ts";

type Caption = Annotation["captions"][number];

/** The share of captions that are cut short, to show what low levels sound like. */
const SHORTENED = 0.2;
/** Verbs that still make sense when the rest of the sentence is cut off. */
const COMPLETE_VERB =
  /^ (?:is |are )?(?:sitting|standing|walking|running|sleeping|flying|skiing|surfing|smiling|grazing|swimming|parked|jumping|skateboarding|snowboarding|eating|dancing|resting|posing|cooking)(?= (?:on|in|at|by|near|down|through|with|next|under|along|over|for)\b)/;
/** Level 1 is meant to be brief, so a lone region keeps no more words than this after it. */
const MAX_LONE_TAIL = 4;
const LONE_PHRASES = 2;
/** How often a pointer gives the caption's own word ("duck") in place of its label ("bird"). */
const EXACT = 0.85;

export interface TargetOptions {
  /** The picture's tokens. */
  image: Floats;
  /** Whether they stand in for a picture that we lack, so that only the labels say what is there. */
  blind: boolean;
  lexicon: Lexicon;
  random: Random;
}

export function targetCaptions(captions: Caption[], options: TargetOptions): TargetCaption[] {
  const usable = captions.filter(({ mentions }) => mentions.length);
  const whole = usable.map((caption) => sentence(caption, options));
  return options.blind ? whole : [...whole, ...lonePhrases(usable, options)];
}

function sentence({ text, mentions }: Caption, options: TargetOptions): TargetCaption {
  const { random } = options;
  const most = Math.min(mentions.length, MAX_DETAIL);
  const count = random.chance(SHORTENED) ? Math.min(most, random.pick([1, 1, 2, 3, 4, 5])) : most;
  const kept = mentions.slice(0, count);
  const { end } = kept[count - 1];
  const rambles = count === 1 && text.slice(end).split(" ").length > MAX_LONE_TAIL;
  const ending =
    count < mentions.length || rambles ? (COMPLETE_VERB.exec(text.slice(end))?.[0] ?? "") : text.slice(end);
  const pieces = cut(
    text.slice(0, end) + ending,
    kept.map((mention) => mention.end),
  );
  // Hints are withheld at times, so that the decoder keeps looking at the picture, and can choose a thing itself.
  // The first thing nearly always has one in use.
  const withheld = options.blind ? 0 : random.pick([0, 0, 0, 0.3, 0.3, 0.6]);
  return {
    pieces: pieces.map((piece, index) => ({
      text: piece,
      pointer: pointerTo(kept[index], text, withheld * (index ? 1.5 : 0.3), options),
    })),
  };
}

function lonePhrases(captions: Caption[], options: TargetOptions): TargetCaption[] {
  const phrases = captions.flatMap(({ text, mentions }) =>
    mentions.map((mention, index) => ({ mention, text, words: nounPhrase(text, mention, mentions[index - 1]?.end) })),
  );
  const wellFormed = phrases.filter(({ words }) =>
    /^(an?|two|three|some|several) |^(?!the|his|her|its)[a-z ]+[^s]s$/i.test(words),
  );
  return uniqBy(options.random.shuffled(wellFormed), ({ mention }) => mention.label)
    .slice(0, LONE_PHRASES)
    .map(({ mention, text, words }) => ({
      lonePhrase: true,
      pieces: [{ pointer: pointerTo(mention, text, 0, options), text: ` ${lowerFirst(words)}` }],
    }));
}

function pointerTo(
  mention: GroundedMention,
  text: string,
  withheld: number,
  { image, lexicon, random }: TargetOptions,
): Pointer {
  const region = trueRegion(mention, image, lexicon);
  // The detector sees things that touch as one, and at times one thing as two, so its count is only a hint.
  if (region.box !== WHOLE) region.count = random.pick([1, 1, 1, 1, 2, Math.min(region.count, 2), region.count]);
  const exact = lexicon.exactName(text.slice(mention.start, mention.end));
  const label = exact && mention.label !== "person" && random.chance(EXACT) ? exact : mention.label;
  if (!random.chance(withheld)) return { region, label };
  return random.chance(0.4) ? { region } : {};
}
