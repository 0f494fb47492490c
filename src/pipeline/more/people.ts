/** Each person: what they do, wear and show on their face. */
import { compact, range } from "es-toolkit";
import { listed, sentence, withAn } from "../../english/grammar.ts";
import { fixedPhrase, type PhraseKey } from "../../english/phrases.ts";
import { NUMBERS } from "../../english/words.ts";
import { area } from "../../image/geometry.ts";
import type { Passage } from "../../shared/description.ts";
import { SURE } from "../regions/calibration.ts";
import { sayable } from "../regions/choose.ts";
import { nameOf } from "../regions/region.ts";
import { borneOut, type Witnesses } from "./claims.ts";
import { activityOf, colourNamed, regionsOf, SIZE, SURE_OF_CLAIM, witnessesOf } from "./close-up.ts";
import { detail, isNews, stated, type Context, type Step } from "./step.ts";

/** Left to right, for each size of group whose members are described apart. */
const PLACES: PhraseKey[][] = [
  ["figureLeft", "figureRight"],
  ["figureLeft", "figureMiddle", "figureRight"],
  ["figureLeft", "figureSecond", "figureThird", "figureRight"],
];
const MOST_APART = PLACES.at(-1)!.length;
const MAX_GARMENTS = 3;

const headcount = (context: Context): Promise<number | undefined> =>
  context.analysis.remember("headcount", async () => (await context.lookAtView()).count("How many people are there?"));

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
  const claims = compact([doing, wearing]).filter((claim) => isNews(claim, told));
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
    const subject = fixedPhrase("layoutThing", "person");
    const sentences = await personFrom(await witnessesOf(context, region.box, true), context, subject);
    return sentences.map((text) => detail(text, [region]));
  }
  if (!(region.several! > 0) || count === 1 || count === 0) return [];
  const doing = await activityOf({ ...context, look: await context.lookAtView() }, "people", "are");
  return compact([
    count && count <= MOST_APART && stated("figureCount", NUMBERS[count]),
    isNews(doing, context.told) && detail(sentence(fixedPhrase("figurePeopleAre", doing)), [region]),
  ]);
};

/** People who touch are one region, so it is cut into strips. A strip counts only if it holds just one of them. */
export const eachPerson = range(MOST_APART).map((index): Step => async (context): Promise<Passage[]> => {
  const [region] = regionsOf(context, "people");
  const count = (region?.several ?? 0) > 0 ? ((await headcount(context)) ?? 0) : 0;
  const place = PLACES[count - 2]?.[index];
  if (!place || area(region.box) / count < 2 * SIZE.least) return [];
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
