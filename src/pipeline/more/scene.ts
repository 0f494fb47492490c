/** The setting of a photo, what it shows as a whole, and what lies behind. */
import { mean, upperFirst } from "es-toolkit";
import { sentence } from "../../english/grammar.ts";
import { fixedPhrase, type PhraseKey } from "../../english/phrases.ts";
import { namesSeveral } from "../../english/plurals.ts";
import type { Passage } from "../../shared/description.ts";
import type { Look } from "../analysis/look.ts";
import { checkedPart, checkedSentence, continuation, type Witnesses } from "./claims.ts";
import { detail, isNews, stated, type Context, type Step } from "./step.ts";

type Options = Partial<Record<PhraseKey, string>>;

/** An option's share of the answer, in each order of asking. */
const SURE_OF_OPTION = 0.75;
/** A sentence must bring this many words that the reader has not heard. */
const NEWS = 2;
const OVERVIEW = "Describe this image in detail.";

/** The model leans towards one place in a list, so an option must win in both orders. */
async function chosen(look: Look, question: string, options: Options): Promise<PhraseKey | undefined> {
  const words = Object.values(options);
  const answers = words.map((word) => ` ${upperFirst(word)}`);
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
  if (place !== "settingOutdoors") return place ? [stated("setting", fixedPhrase(place))] : [];
  const time = await chosen(look, "Is it", { settingDay: "day", settingTwilight: "sunset", settingNight: "night" });
  return [stated("setting", [place, time].flatMap((key) => (key ? fixedPhrase(key) : [])).join(", "))];
};

export const sentenceFrom =
  (question: string, opening: string) =>
  async ({ analysis, lookAtView, lexicon, told }: Context): Promise<Passage[]> => {
    const said = await checkedSentence({ analysis, look: await lookAtView(), lexicon }, question, opening);
    return isNews(said.slice(opening.length), told) ? [detail(sentence(said))] : [];
  };

const firstSentence = (witnesses: Witnesses): Promise<string> => checkedSentence(witnesses, OVERVIEW, "A");

/** It goes on from the first as the model said it, and is no better than that was. */
async function secondSentence(witnesses: Witnesses): Promise<string> {
  const { look, lexicon } = witnesses;
  const [first, unchecked] = [await firstSentence(witnesses), await continuation(look, OVERVIEW, "A")];
  if (!first || !unchecked.complete) return "";
  const { text, complete } = await continuation(look, OVERVIEW, `A${unchecked.text}.`);
  // Among several people, "the person" could be any.
  const isVague = namesSeveral(first, lexicon.mentions(first), "person") && lexicon.find(text, "person");
  return isVague ? "" : checkedPart(witnesses, text.trim(), 0, complete);
}

/** The first two sentences of the model's own account. It drifts after those. */
export const overview = [firstSentence, secondSentence].map(
  (say): Step =>
    async ({ analysis, lookAtView, lexicon, told }) => {
      const said = await say({ analysis, lexicon, look: await lookAtView() });
      return isNews(said, told, NEWS) ? [detail(sentence(said))] : [];
    },
);

/** Both models take a picture's words for things in it, and most readily where they are asked to look for more. */
export const background: Step = async (context) =>
  context.analysis.appearance.text === "likely"
    ? []
    : sentenceFrom("What is in the background?", "In the background, there")(context);
