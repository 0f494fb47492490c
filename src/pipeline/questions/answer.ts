/** Answers a reader's question, or says why it cannot. The model's words are passed on as they are. */
import { isSubset } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import { namesSomeone } from "../../english/noun-phrases.ts";
import { fixedPhrase } from "../../english/phrases.ts";
import {
  asksHowMany,
  asksIfThere,
  asksWho,
  hasOnlyPronoun,
  isAboutText,
  isYesOrNoQuestion,
  refersBack,
} from "../../english/questions.ts";
import { stemsOf, wordsOf } from "../../english/words.ts";
import { weakestOf, type Completion } from "../../models/base/generate.ts";
import type { Exchange, UnsureReason } from "../../shared/description.ts";
import type { Look } from "../analysis/look.ts";
import type { Presence } from "../regions/calibration.ts";
import { hasFalsePremise } from "./premises.ts";

export type Answer = { text: string } | { unsure: UnsureReason };

export interface Evidence {
  look: Pick<Look, "say" | "chancesOfYes" | "count">;
  lexicon: Lexicon;
  presence: Presence;
  /** All that was read in the picture. */
  printed: string;
}

/** Set on 105 questions about training pictures. */
const BARS = {
  /** The share of "yes" in yes and no. The model leans towards yes, and a false yes invents something. */
  yes: 0.8,
  no: 0.3,
  /** An open answer's weakest token. Between the two, a second wording must agree. */
  hopeless: 0.38,
  sure: 0.75,
  /** The detector's presence of what was asked about. */
  doubted: 0.25,
  seen: 0.7,
};

export async function answer(question: string, evidence: Evidence, before?: Exchange): Promise<Answer> {
  const earlier = refersBack(question) ? before : undefined;
  // "What colour is the dog?" gets a colour from the model whether or not there is a dog.
  if (await hasFalsePremise(question, evidence)) return { unsure: "notDetected" };
  if (earlier && hasOnlyPronoun(question) && (await isAboutNothing(earlier, evidence)))
    return { unsure: "notDetected" };
  if (isYesOrNoQuestion(question)) return yesOrNo(question, evidence, earlier);
  const count = asksHowMany(question) ? await evidence.look.count(question, earlier) : undefined;
  if (count === undefined) return open(question, evidence, earlier);
  const [chance] = chancesOfAsked(question, evidence);
  return (count ? chance < BARS.doubted : chance > BARS.seen) ? { unsure: "contradicted" } : { text: `${count}.` };
}

const isAboutNothing = async ({ question, answer }: Exchange, evidence: Evidence): Promise<boolean> =>
  asksIfThere(question) ? answer !== fixedPhrase("answerYes") : answer === "0." || hasFalsePremise(question, evidence);

/** Of those things that the detector knows well. */
const chancesOfAsked = (question: string, { lexicon, presence }: Evidence): number[] =>
  lexicon
    .mentions(question.replace(/ (?:is|are) (?!there).*/, ""))
    .flatMap(({ label }) => (lexicon.isExhaustive(label) ? presence.get(label)! : []));

async function yesOrNo(question: string, evidence: Evidence, earlier?: Exchange): Promise<Answer> {
  if (namesSomeone(question, evidence.printed)) return { unsure: "identity" };
  const [yes] = await evidence.look.chancesOfYes([question], earlier);
  const chances = chancesOfAsked(question, evidence);
  // The model also denies things that the detector plainly sees.
  const denies = asksIfThere(question) && chances.length === 1 && chances[0] > BARS.seen;
  if (yes < BARS.no) return denies ? { unsure: "contradicted" } : { text: fixedPhrase("answerNo") };
  if (yes <= BARS.yes) return { unsure: "lowProbability" };
  return chances.some((chance) => chance <= BARS.doubted)
    ? { unsure: "notDetected" }
    : { text: fixedPhrase("answerYes") };
}

const figuresIn = (text: string): string[] => text.match(/\d+(?:[.,:]\d+)*/g) ?? [];

async function open(question: string, { look, printed }: Evidence, earlier?: Exchange): Promise<Answer> {
  const ask = (words: string): Promise<Completion> =>
    look.say({ question: words, earlier, maxTokens: 40, stop: /\.\s|\n/ });
  const { text, tokens, complete } = await ask(`${question}\nGive a very brief answer.`);
  const weakest = weakestOf(tokens);
  if (!text || !complete || weakest < BARS.hopeless) return { unsure: "lowProbability" };
  const isPrinted = isSubset(wordsOf(printed), wordsOf(text));
  if (!isPrinted && (asksWho(question) || namesSomeone(text, printed))) return { unsure: "identity" };
  const hasFigures = isSubset(figuresIn(printed), figuresIn(text));
  if (!isPrinted && asksHowMany(question)) return { unsure: "lowProbability" };
  if (!hasFigures || (!isPrinted && isAboutText(question))) return { unsure: "notPrinted" };
  // A figure that happens to be printed somewhere does not count things.
  if (weakest < BARS.sure || asksHowMany(question)) {
    const second = await ask(`Look at the image and answer in a full sentence. ${question}`);
    if (!isSubset(stemsOf(second.text), stemsOf(text).slice(-1))) return { unsure: "lowProbability" };
  }
  return { text: /[.!?]$/.test(text) ? text : `${text}.` };
}
