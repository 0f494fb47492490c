/** For callers that wait for everything: the whole long description, and several questions in turn. */
import { groupBy } from "es-toolkit";
import { captionOf, type Answered, type Description, type Style } from "../shared/description.ts";
import type { Analysis } from "./analysis/analysis.ts";
import type { Describer } from "./describe.ts";

/** A line for each of its parts. It stands without the picture's text, so it quotes that. */
export async function longDescription(
  describer: Describer,
  analysis: Analysis,
  { passages }: Description,
  style: Style,
): Promise<string> {
  const more = await describer.allOfMore(
    analysis,
    passages.filter(({ topic }) => topic !== "text"),
    style,
  );
  return Object.values(groupBy(more, ({ step }) => step!))
    .map((own) => captionOf({ passages: own }))
    .join("\n");
}

/** Each question may refer to the one before it. */
export async function answersTo(
  describer: Describer,
  analysis: Analysis,
  questions: string[],
  style: Style,
): Promise<Answered[]> {
  const answers: Answered[] = [];
  for (const question of questions)
    answers.push(await describer.ask(analysis, question, style, { earlier: answers.at(-1)?.exchange }));
  return answers;
}
