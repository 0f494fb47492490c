/** Each kind of animal: its colour, and what it does. */
import { compact, range } from "es-toolkit";
import pluralize from "pluralize";
import { listed, sentence } from "../../english/grammar.ts";
import { fixedPhrase } from "../../english/phrases.ts";
import { WHOLE } from "../../image/geometry.ts";
import type { Passage } from "../../shared/description.ts";
import { nameOf } from "../regions/region.ts";
import { activityOf, colourNamed, regionsOf, witnessesOf } from "./close-up.ts";
import { detail, isNews, type Step } from "./step.ts";

export const eachAnimal = range(2).map((index): Step => async (context): Promise<Passage[]> => {
  const region = regionsOf(context, "animals")[index];
  if (!region) return [];
  const noun = nameOf(region);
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
  const subject = fixedPhrase("layoutThing", kind);
  return claims.length
    ? [detail(sentence(fixedPhrase(isAlone ? "figureIs" : "figureAre", subject, listed(claims))), [region])]
    : [];
});
