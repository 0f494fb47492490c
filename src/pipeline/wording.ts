/** A picture's caption as a whole: what kind it is, its sentence, and what is only a guess. */
import { lowerFirst, upperFirst } from "es-toolkit";
import { listed, withoutMedium } from "../english/grammar.ts";
import type { Lexicon } from "../english/lexicon.ts";
import { fixedPhrase } from "../english/phrases.ts";
import { isMonochrome } from "../image/colours.ts";
import { WHOLE } from "../image/geometry.ts";
import { pool } from "../models/base/grid.ts";
import { unit } from "../onnx/tensor.ts";
import { captionOf, passage, type MentionedRegion, type Parts, type Passage } from "../shared/description.ts";
import { DEFAULT_DETAIL } from "../shared/limits.ts";
import type { Analysis } from "./analysis/analysis.ts";
import { kindPhrase } from "./analysis/kinds.ts";
import type { Captioner } from "./caption/captioner.ts";
import { planFor, sayable } from "./regions/choose.ts";
import type { Guess } from "./regions/name.ts";
import { nameOf } from "./regions/region.ts";
import type { RankedRegion } from "./regions/select.ts";

/** A guess that is right less often than this would only mislead. Beside a sure thing it is needed less. */
const WORTH_GUESSING = { alone: 0.15, beside: 0.3, inScene: 0.5 };

export async function captionOfPicture(
  analysis: Analysis,
  detail: number,
  captioner: Captioner,
  lexicon: Lexicon,
): Promise<Parts> {
  const { fine, depicts } = analysis.appearance;
  if (!fine) return captionOfScene(analysis, detail, captioner, lexicon);
  const kind = kindPhrase(fine, analysis.appearance.text === "likely");
  const [guess, subjects] = [guessIn(analysis), sayable(analysis.regions, lexicon)];
  if (!depicts) {
    // Only what the detector has learned from boxes is found reliably among words and panels.
    const shown = subjects.filter(
      ({ label, category, taught }) => taught || (lexicon.isExhaustive(label) && category !== "other"),
    );
    const { regions } = await captioner.list(analysis, shown.slice(0, detail - 1));
    return said(
      regions.length ? fixedPhrase("kindShowing", kind, listed(regions.map(({ words }) => words))) : kind,
      regions,
    );
  }
  if (!subjects.length) {
    const text = guess ? fixedPhrase("kindPerhapsOf", kind, lexicon.withArticle(guess.name)) : kind;
    return { ...said(text, []), unsure: guess && "lowProbability" };
  }
  const { passages, regions } = await captioner.caption(analysis, detail);
  return {
    passages: reworded(passages, (text) => upperFirst(fixedPhrase("kindOf", kind, withoutMedium(text)))),
    regions,
  };
}

async function captionOfScene(
  analysis: Analysis,
  detail: number,
  captioner: Captioner,
  lexicon: Lexicon,
): Promise<Parts> {
  const guess = guessIn(analysis);
  const salient = planFor(analysis.regions, DEFAULT_DETAIL, lexicon).sentence;
  if (!salient.length) {
    const regions = guess ? [guessedRegion(guess, analysis, lexicon)] : [];
    const { passages } = await captioner.tell(analysis, regions, detail);
    const unsure = passages.length ? reworded(passages, (text) => fixedPhrase("unsureGuess", text)) : undefined;
    return {
      passages: unsure ?? [passage("model", "caption", fixedPhrase("unsureNothing"))],
      regions: [],
      unsure: "lowProbability",
    };
  }
  const { passages: drafted, regions } = await captioner.caption(analysis, detail);
  // The decoder also calls a photo black and white when only its subject is.
  const isMiscalled =
    /^A black and white (?:photo|picture|image) of /.test(drafted[0].text) && !isMonochrome(analysis.picture);
  const passages = isMiscalled ? reworded(drafted, (text) => upperFirst(withoutMedium(text))) : drafted;
  // In a picture with text, the guess may come from its words.
  const open =
    guess &&
    (guess.isDue ?? (analysis.appearance.text !== "likely" && leavesSubjectOpen(guess, salient, lexicon))) &&
    !lexicon.nounsIn(captionOf({ passages })).some(({ label }) => lexicon.kindsOf(label).includes(guess.name)) &&
    !lexicon.find(captionOf({ passages }), guess.name);
  if (!open) return { passages, regions };
  const hedge = passage("model", "guess", fixedPhrase("perhapsName", lexicon.withArticle(guess.name)));
  return { passages: [...passages, hedge], regions, unsure: "lowProbability" };
}

export const guessIn = ({ guess }: Analysis): Guess | undefined =>
  guess && guess.chance >= WORTH_GUESSING.alone ? guess : undefined;

/**
 * Whether the guess tells what the picture is of: it stands beside one sure thing, makes a broad word exact, or is
 * more likely right than wrong in a simple scene. In a busy one, a guess is just one more thing.
 */
function leavesSubjectOpen({ name, chance }: Guess, salient: RankedRegion[], lexicon: Lexicon): boolean {
  if (
    chance < WORTH_GUESSING.beside ||
    lexicon.isSetting(name) ||
    salient.some((region) => region.taught || lexicon.kindsOf(nameOf(region)).includes(name))
  )
    return false;
  const broader = salient.find(({ label }) => lexicon.kindsOf(name).includes(label));
  if (broader) return salient.length === 1 || !lexicon.isExhaustive(broader.label);
  const things = salient.filter(({ category }) => category !== "people");
  return (salient.length === 1 && things.length === 1) || (things.length <= 1 && chance >= WORTH_GUESSING.inScene);
}

function guessedRegion({ name, chance }: Guess, { image }: Analysis, lexicon: Lexicon): RankedRegion {
  const [category, features] = [lexicon.categoryOf(name), unit(pool(image, WHOLE))];
  return {
    id: name,
    label: name,
    category,
    box: WHOLE,
    features,
    confidence: chance,
    interest: 1,
    salience: 1,
    count: 1,
  };
}

const said = (words: string, regions: MentionedRegion[]): Parts => ({
  passages: [passage("model", "caption", `${upperFirst(words)}.`, regions)],
  regions,
});

/** Makes the sentence part of a longer one. */
const reworded = ([first, ...rest]: Passage[], change: (text: string) => string): Passage[] => [
  { ...first, text: change(lowerFirst(first.text)) },
  ...rest,
];
