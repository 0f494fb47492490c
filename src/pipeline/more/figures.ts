/** Each person or animal: what they do, wear and show on their face, from a closer look. */
import { compact, range, upperFirst } from "es-toolkit";
import pluralize from "pluralize";
import { listed, sentence, withAn } from "../../english/grammar.ts";
import { fixedPhrase, type PhraseKey } from "../../english/phrases.ts";
import { coloursIn, NUMBERS } from "../../english/words.ts";
import { colourShares } from "../../image/colours.ts";
import { fromView } from "../../image/framing.ts";
import { area, clip, WHOLE, type Box } from "../../image/geometry.ts";
import { weakestOf } from "../../models/base/generate.ts";
import type { Passage } from "../../shared/description.ts";
import { SURE } from "../regions/calibration.ts";
import { sayable } from "../regions/choose.ts";
import { nameOf } from "../regions/region.ts";
import type { RankedRegion } from "../regions/select.ts";
import { borneOut, checkedSentence, type Witnesses } from "./claims.ts";
import { detail, isNews, stated, type Context, type Step } from "./step.ts";

/** Left to right, for each size of group whose members are described apart. */
const PLACES: PhraseKey[][] = [
  ["figureLeft", "figureRight"],
  ["figureLeft", "figureMiddle", "figureRight"],
  ["figureLeft", "figureSecond", "figureThird", "figureRight"],
];
const MOST_APART = PLACES.at(-1)!.length;
/** Shares of the picture: a smaller figure has too few pixels, and a larger one needs no closer look. */
const SIZE = { least: 0.02, whole: 0.3 };
const MARGIN = 0.05;
const SURE_OF_CLAIM = 0.85;
const COLOUR = { certainty: 0.5, share: 0.1 };
const MAX_GARMENTS = 3;

const regionsOf = ({ analysis, lexicon }: Context, category: RankedRegion["category"]): RankedRegion[] =>
  sayable(analysis.regions, lexicon).filter((region) => region.category === category && area(region.box) >= SIZE.least);

const headcount = (context: Context): Promise<number | undefined> =>
  context.analysis.remember("headcount", async () => (await context.lookAtView()).count("How many people are there?"));

async function witnessesOf(context: Context, box: Box, isAll: boolean): Promise<Witnesses> {
  const { analysis, lexicon } = context;
  if (isAll && area(box) >= SIZE.whole) return { analysis, lexicon, look: await context.lookAtView() };
  const around = clip(box.map((edge, side) => edge + (side < 2 ? -MARGIN : MARGIN) * (side % 2 || isAll ? 1 : 0)));
  const part = await context.closeUp(fromView(around, analysis.view));
  return { analysis: part, lexicon, look: context.glance(part) };
}

/** What follows "The NOUN is", where its things pass the check, and the model affirms it when asked the other way round. */
async function activityOf(witnesses: Witnesses, subject: string, be = "is"): Promise<string> {
  const opening = `The ${subject} ${be}`;
  const claim = (await checkedSentence(witnesses, `What ${be} the ${subject} doing?`, opening))
    .slice(opening.length)
    .trim();
  if (!claim || claim.startsWith("wearing")) return "";
  const [yes] = await witnesses.look.chancesOfYes([`${upperFirst(be)} the ${subject} ${claim}?`]);
  return yes >= SURE_OF_CLAIM ? claim : "";
}

/** The model's word for a thing's colour, where the pixels in its box agree. */
async function colourNamed({ analysis, look }: Witnesses, thing: string, box: Box): Promise<string> {
  const question = `What colour ${pluralize.isPlural(thing) ? "are" : "is"} the ${thing}?\nGive a very brief answer.`;
  const { text, tokens } = await look.say({ question, maxTokens: 8, stop: /[.\n]/ });
  const [shares, colours] = [colourShares(analysis.picture, fromView(box, analysis.view)), coloursIn(text)];
  const agrees = colours.length > 0 && colours.every((colour) => shares.get(colour)! >= COLOUR.share);
  return agrees && weakestOf(tokens) >= COLOUR.certainty ? text.toLowerCase() : "";
}

/** The detector finds the garments, and the model must see them too. */
async function clothesOf(witnesses: Witnesses): Promise<string> {
  const { analysis, lexicon } = witnesses;
  const worn = sayable(analysis.regions, lexicon)
    .filter(({ category }) => category === "clothing")
    .slice(0, MAX_GARMENTS);
  const verdicts = await borneOut(
    worn.map((region) => lexicon.withArticle(nameOf(region))),
    witnesses,
  );
  const phrases: string[] = [];
  for (const region of worn.filter((_, index) => verdicts[index])) {
    const name = nameOf(region);
    const words = `${await colourNamed(witnesses, name, region.box)} ${name}`.trim();
    phrases.push(withAn(lexicon.withArticle(name) === name ? words : `a ${words}`));
  }
  return phrases.length ? fixedPhrase("figureWearing", listed(phrases)) : "";
}

async function personFrom(witnesses: Witnesses, { told }: Context, subject: string): Promise<string[]> {
  const [doing, wearing] = [await activityOf(witnesses, "person"), await clothesOf(witnesses)];
  const [face, smiling, serious] = await witnesses.look.chancesOfYes([
    "Is the person's face visible?",
    "Is the person smiling?",
    "Does the person look serious?",
  ]);
  const smiles = face >= 0.5 && smiling >= SURE_OF_CLAIM && serious < 0.5 && !doing.includes("smiling");
  const claims = compact([doing, wearing]).filter((claim) => isNews(claim, told, 1));
  return [...claims, ...(smiles ? [fixedPhrase("figureSmiling")] : [])].map((claim, index) =>
    sentence(index ? fixedPhrase("figureTheyAre", claim) : fixedPhrase("figureIs", subject, claim)),
  );
}

/** How many there are and what they do together, or all about one who is alone. */
export const people: Step = async (context) => {
  const [region] = regionsOf(context, "people");
  if (!region) return [];
  const count = await headcount(context);
  if (count === 1 && !(region.several! > 1)) {
    const subject = region.taught ? region.label : fixedPhrase("layoutThing", "person");
    const sentences = await personFrom(await witnessesOf(context, region.box, true), context, subject);
    return sentences.map((text) => detail(text, [region]));
  }
  if (!(region.several! > 0) || count === 1 || count === 0) return [];
  const doing = await activityOf({ ...context, look: await context.lookAtView() }, "people", "are");
  return compact([
    count && count <= MOST_APART && stated("figureCount", NUMBERS[count]),
    isNews(doing, context.told, 1) && detail(sentence(fixedPhrase("figurePeopleAre", doing)), [region]),
  ]);
};

/** People who touch are one region, so it is cut into strips. A strip counts only if it holds just one of them. */
export const eachPerson = range(MOST_APART).map((index): Step => async (context): Promise<Passage[]> => {
  const [region] = regionsOf(context, "people");
  const count = (region?.several ?? 0) > 0 ? ((await headcount(context)) ?? 0) : 0;
  const place = PLACES[count - 2]?.[index];
  if (!place || region.taught || area(region.box) / count < 2 * SIZE.least) return [];
  const [left, top, right, bottom] = region.box;
  const edge = (at: number): number => left + ((right - left) * at) / count;
  const witnesses = await witnessesOf(context, [edge(index), top, edge(index + 1), bottom], false);
  if (
    witnesses.analysis.presence.get("person")! < SURE ||
    (await witnesses.look.count("How many people are there?")) !== 1
  )
    return [];
  return (await personFrom(witnesses, { ...context, told: [] }, fixedPhrase(place))).map((text) =>
    detail(text, [region]),
  );
});

export const eachAnimal = range(2).map((index): Step => async (context): Promise<Passage[]> => {
  const region = regionsOf(context, "animals")[index];
  if (!region) return [];
  const noun = region.taught ? "animal" : nameOf(region);
  const count = await (await context.lookAtView()).count(`How many ${pluralize(noun)} are there?`);
  if (count === 0) return [];
  const isAlone = count === undefined ? region.several! < -1 : count === 1;
  if (!isAlone && !(count! > 1 || region.several! > 1)) return [];
  const witnesses = await witnessesOf(context, isAlone ? region.box : WHOLE, true);
  const kind = isAlone ? noun : pluralize(noun);
  const coat = isAlone
    ? await colourNamed(witnesses, noun, witnesses.analysis === context.analysis ? region.box : WHOLE)
    : "";
  const claims = compact([coat, await activityOf(witnesses, kind, isAlone ? "is" : "are")]).filter((claim) =>
    isNews(claim, context.told),
  );
  const subject = region.taught && isAlone ? region.label : fixedPhrase("layoutThing", kind);
  return claims.length
    ? [detail(sentence(fixedPhrase(isAlone ? "figureIs" : "figureAre", subject, listed(claims))), [region])]
    : [];
});
