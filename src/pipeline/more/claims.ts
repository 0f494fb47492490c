/** Cuts the base model's sentence where the evidence for it ends. Its own probability does not show where it drifts. */
import { compact, takeWhile } from "es-toolkit";
import { withLastAnd } from "../../english/grammar.ts";
import type { Lexicon } from "../../english/lexicon.ts";
import { nounPhrases, withoutAdjectives } from "../../english/noun-phrases.ts";
import type { Span } from "../../english/tagger.ts";
import { isThere } from "../../english/questions.ts";
import { coloursIn, namesChild, numberOf, wordsOf } from "../../english/words.ts";
import { colourShares } from "../../image/colours.ts";
import type { Analysis } from "../analysis/analysis.ts";
import type { Look } from "../analysis/look.ts";

/** A picture or a part of one, with what the two models make of it. */
export interface Witnesses {
  analysis: Analysis;
  look: Look;
  lexicon: Lexicon;
}

const MAX_TOKENS = 36;
/** The less SigLIP and the detector see of a thing, the surer a closed question must be. Set on training pictures. */
const BARS = [
  { presence: 0.75, yes: 0.5 },
  { presence: 0.4, yes: 0.75 },
  { presence: 0.15, yes: 0.9 },
  { presence: 0.03, yes: 0.98 },
];
/** The presence of a noun that neither knows. */
const UNKNOWN = 0.15;
/** Of the picture's pixels, for a colour that is named. */
const COLOUR_SHARE = 0.004;
/** The model miscounts beyond this. */
const MOST_COUNTED = 2;

/** Names, figures and quotations, which the reader gives instead; guesses and opinions; and sides, which the model swaps. */
const UNCHECKABLE =
  /\s(?:[A-Z](?!-shirt|V\b)|\d|["“'])|\b(?:likely|possibly|probably|perhaps|might|may|could|appears?|seem\w*|suggest\w*|indicat\w+|creat\w+|adding|giving|which|that|who|as|while|left|right|words?|text|letters?|says|saying|one|reads|titled|called|labell?ed|photo\w*|camera|viewer|no|not|other|colou?r)\b|[;:(]/;
/** These are about the picture, and are no things in it. */
const FRAMING =
  /\b(?:(?:fore|back)ground|distance|middle|cent(?:er|re)|front|top|side|close-up|up|shot|view|scene|frame|picture|image|landscape)$/i;

/** For each noun phrase, whether the picture has such a thing, by the pixels, by presence and by a closed question. */
export async function borneOut(phrases: string[], { analysis, look, lexicon }: Witnesses): Promise<boolean[]> {
  const colours = colourShares(analysis.picture);
  const claims = phrases.map((words) => {
    const noun = lexicon.mentions(words).at(-1);
    const head = noun?.end === words.length ? words.slice(noun.start) : "";
    const labels = head ? compact([noun!.label, namesChild(head) ? "child" : lexicon.exactName(head)]) : [];
    const chances = labels.flatMap((label) => analysis.presence.get(label) ?? []);
    const isPossible =
      coloursIn(words).every((colour) => colours.get(colour)! >= COLOUR_SHARE) &&
      !wordsOf(words).some((word) => numberOf(word)! > MOST_COUNTED) &&
      !(namesChild(head) && analysis.presence.get("child")! < 0.5);
    const chance = !isPossible ? 0 : chances.length ? Math.min(...chances) : UNKNOWN;
    return { question: isThere(words), bar: BARS.find(({ presence }) => chance >= presence)?.yes };
  });
  const open = claims.filter(({ bar }) => bar);
  const chances = await look.chancesOfYes(open.map(({ question }) => question));
  return claims.map((claim) => chances[open.indexOf(claim)] >= claim.bar!);
}

/** The model's next sentence after `opening`. */
export async function continuation(
  look: Look,
  question: string,
  opening: string,
): Promise<{ text: string; complete: boolean }> {
  const query = { question, opening: ` ${opening}`, maxTokens: MAX_TOKENS, stop: /\.(?:\s|$)|\n/ };
  const { text, tokens, complete } = await look.say(query);
  return { text: `${tokens[0].text.startsWith(" ") ? " " : ""}${text}`, complete };
}

export async function checkedSentence(witnesses: Witnesses, question: string, opening: string): Promise<string> {
  const { text, complete } = await continuation(witnesses.look, question, opening);
  return checkedPart(witnesses, opening + text, opening.length, complete);
}

/**
 * Up to the last noun phrase before the first that fails, and empty where none is left. A noun may stay without
 * its adjectives. What lies before `from` is our own.
 */
export async function checkedPart(
  witnesses: Witnesses,
  said: string,
  from: number,
  complete: boolean,
): Promise<string> {
  const doubtful = UNCHECKABLE.exec(said.slice(from));
  const text = doubtful ? said.slice(0, from + doubtful.index) : said;
  const wordsAt = ({ start, end }: Span): string => text.slice(start, end);
  const spans = nounPhrases(said, witnesses.lexicon.nounsIn(said)).filter(
    (span) => span.end > from && span.end <= text.length && !FRAMING.test(wordsAt(span)),
  );
  const verdicts = await borneOut(spans.map(wordsAt), witnesses);
  const bare = spans.map((span, index) =>
    verdicts[index] ? wordsAt(span) : withoutAdjectives(wordsAt(span), witnesses.lexicon.nounsIn(wordsAt(span))),
  );
  const retried = bare.filter((words, index) => words !== wordsAt(spans[index]));
  const mended = await borneOut(retried, witnesses);
  const sound = takeWhile(spans, (_, index) => verdicts[index] || mended[retried.indexOf(bare[index])]);
  const isWhole = sound.length === spans.length && text === said && complete;
  // A subject alone, cut from its verb, says nothing.
  if (!isWhole && sound.length < 2 && sound[0]?.start === 0) return "";
  const kept = sound.reduceRight(
    (rest, { start, end }, index) => rest.slice(0, start) + bare[index] + rest.slice(end),
    isWhole ? said : text.slice(0, sound.at(-1)?.end ?? 0),
  );
  return isWhole ? kept : withLastAnd(kept);
}
