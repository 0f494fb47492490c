/** A closer look at a person or an animal, and what can be asked of either. */
import { upperFirst } from "es-toolkit";
import pluralize from "pluralize";
import { coloursIn } from "../../english/words.ts";
import { colourShares } from "../../image/colours.ts";
import { fromView } from "../../image/framing.ts";
import { area, clip, type Box } from "../../image/geometry.ts";
import { weakestOf } from "../../models/base/generate.ts";
import { sayable } from "../regions/choose.ts";
import type { RankedRegion } from "../regions/select.ts";
import { checkedSentence, type Witnesses } from "./claims.ts";
import type { Context } from "./step.ts";

/** Shares of the picture: a smaller figure has too few pixels, and a larger one needs no closer look. */
export const SIZE = { least: 0.02, whole: 0.3 };
const MARGIN = 0.05;
export const SURE_OF_CLAIM = 0.85;
const COLOUR = { certainty: 0.5, share: 0.1 };

export const regionsOf = ({ analysis, lexicon }: Context, category: RankedRegion["category"]): RankedRegion[] =>
  sayable(analysis.regions, lexicon).filter((region) => region.category === category && area(region.box) >= SIZE.least);

export async function witnessesOf(context: Context, box: Box, isAll: boolean): Promise<Witnesses> {
  const { analysis, lexicon } = context;
  if (isAll && area(box) >= SIZE.whole) return { analysis, lexicon, look: await context.lookAtView() };
  const around = clip(box.map((edge, side) => edge + (side < 2 ? -MARGIN : MARGIN) * (side % 2 || isAll ? 1 : 0)));
  const part = await context.closeUp(fromView(around, analysis.view));
  return { analysis: part, lexicon, look: context.glance(part) };
}

/** What follows "The NOUN is", where its things pass the check, and the model affirms it when asked the other way round. */
export async function activityOf(witnesses: Witnesses, subject: string, be = "is"): Promise<string> {
  const opening = `The ${subject} ${be}`;
  const claim = (await checkedSentence(witnesses, `What ${be} the ${subject} doing?`, opening))
    .slice(opening.length)
    .trim();
  if (!claim || claim.startsWith("wearing")) return "";
  const [yes] = await witnesses.look.chancesOfYes([`${upperFirst(be)} the ${subject} ${claim}?`]);
  return yes >= SURE_OF_CLAIM ? claim : "";
}

/** The model's word for a thing's colour, where the pixels in its box agree. */
export async function colourNamed({ analysis, look }: Witnesses, thing: string, box: Box): Promise<string> {
  const question = `What colour ${pluralize.isPlural(thing) ? "are" : "is"} the ${thing}?\nGive a very brief answer.`;
  const { text, tokens } = await look.say({ question, maxTokens: 8, stop: /[.\n]/ });
  const [shares, colours] = [colourShares(analysis.picture, fromView(box, analysis.view)), coloursIn(text)];
  const agrees = colours.length > 0 && colours.every((colour) => shares.get(colour)! >= COLOUR.share);
  return agrees && weakestOf(tokens) >= COLOUR.certainty ? text.toLowerCase() : "";
}
