/** The setting of a photo, what it shows as a whole, and what lies behind. */
import { mean } from "es-toolkit";
import { sentence } from "../../english/grammar.ts";
import { fixedPhrase, type PhraseKey } from "../../english/phrases.ts";
import { namesSeveral } from "../../english/plurals.ts";
import type { Passage } from "../../shared/description.ts";
import type { Look } from "../analysis/look.ts";
import { checkedPart, checkedSentence, continuation } from "./claims.ts";
import { detail, isNews, type Context, type Step } from "./step.ts";

type Options = Partial<Record<PhraseKey, string>>;

/** An option's share of the answer, in each order of asking. */
const SURE_OF_OPTION = 0.75;
/** A sentence must bring this many words that the reader has not heard. */
const NEWS = 2;
const OVERVIEW = "Describe this image in detail.";

/** The model leans towards one place in a list, so an option must win in both orders. */
async function chosen(look: Look, question: string, options: Options): Promise<PhraseKey | undefined> {
  const words = Object.values(options);
  const answers = words.map((word) => ` ${word[0].toUpperCase()}${word.slice(1)}`);
  const choices = [words, words.toReversed()].map((order) => ({
    question: `${question} ${order.join(" or ")}?\nGive a very brief answer.`,
    answers,
  }));
  const shares = await look.shares(choices);
  return (Object.keys(options) as PhraseKey[]).find(
    (_, index) => mean(shares.map((own) => own[index])) >= SURE_OF_OPTION && shares.every((own) => own[index] > 0.5),
  );
}

/** From the quick look, so that it comes at once. */
export const setting: Step = async ({ analysis, glance }) => {
  const look = glance(analysis);
  const place = await chosen(look, "Is this", { settingIndoors: "indoors", settingOutdoors: "outdoors" });
  if (place !== "settingOutdoors") return place ? [detail(fixedPhrase("setting", fixedPhrase(place)))] : [];
  const time = await chosen(look, "Is it", { settingDay: "day", settingTwilight: "sunset", settingNight: "night" });
  return [detail(fixedPhrase("setting", [place, time].flatMap((key) => (key ? fixedPhrase(key) : [])).join(", ")))];
};

export const sentenceFrom =
  (question: string, opening: string) =>
  async ({ analysis, lookAtView, lexicon, told }: Context): Promise<Passage[]> => {
    const said = await checkedSentence({ analysis, look: await lookAtView(), lexicon }, question, opening);
    return isNews(said.slice(opening.length), told) ? [detail(sentence(said))] : [];
  };

/** The first two sentences of the model's own account. It drifts after those. */
async function account({ analysis, lookAtView, lexicon }: Context, index: 0 | 1): Promise<string> {
  const witnesses = { analysis, lexicon, look: await lookAtView() };
  const first = await checkedSentence(witnesses, OVERVIEW, "A");
  const opening = await continuation(witnesses.look, OVERVIEW, "A");
  if (!index || !opening.complete) return index ? "" : first;
  const { text, complete } = await continuation(witnesses.look, OVERVIEW, `A${opening.text}.`);
  // It goes on from the first, and is no better than that was. Among several people, "the person" could be any.
  const isVague = namesSeveral(first, lexicon.mentions(first), "person") && lexicon.find(text, "person");
  return first && !isVague ? checkedPart(witnesses, text.trim(), 0, complete) : "";
}

export const overview = ([0, 1] as const).map((index): Step => async (context) => {
  const said = await account(context, index);
  return isNews(said, context.told, NEWS) ? [detail(sentence(said))] : [];
});

/** Both models take a picture's words for things in it, and most readily where they are asked to look for more. */
export const background: Step = async (context) =>
  context.analysis.appearance.text === "likely"
    ? []
    : sentenceFrom("What is in the background?", "In the background, there")(context);
