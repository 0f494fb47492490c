/** Sends a question to what can answer it: the long description, the reader, a chart's table, or the model. */
import { fixedPhrase } from "../../english/phrases.ts";
import { asksForDescription, asksForText, isAboutText, subjectOf } from "../../english/questions.ts";
import { passage, type Exchange, type Parts, type Passage, type UnsureReason } from "../../shared/description.ts";
import { lookUp } from "../charts/lookup.ts";
import { tableIn } from "../more/chart.ts";
import { sentenceFrom } from "../more/scene.ts";
import { quotedBlock, type Context } from "../more/step.ts";
import { plainText } from "../text/reading.ts";
import { answer, type Answer } from "./answer.ts";
import { hasFalsePremise } from "./premises.ts";

/** `describe` gives the whole long description. */
export async function reply(
  context: Context,
  question: string,
  describe: () => Promise<Passage[]>,
  earlier?: Exchange,
): Promise<Parts> {
  const { analysis, options, lexicon } = context;
  const subject = subjectOf(question);
  if (asksForDescription(question) && !subject) return unlessEmpty(await describe(), "lowProbability");
  const reading = await analysis.text(options);
  if (asksForText(question)) return unlessEmpty(reading.blocks.map(quotedBlock), "notPrinted");

  const table = await tableIn(context);
  const found = table && lookUp(question, table);
  if (found) return said({ text: found });
  // The model reads no data off a chart: it is wrong three times as often as right.
  if ((table || analysis.appearance.fine?.plotsData) && !asksForLettering(question))
    return said({ unsure: "notPrinted" });

  const evidence = { look: await context.look(), lexicon, presence: analysis.presence, printed: plainText(reading) };
  if (!asksForDescription(question)) return said(await answer(question, evidence, earlier));
  if (await hasFalsePremise(question, evidence)) return said({ unsure: "notDetected" });
  return unlessEmpty(await sentenceFrom(`Describe the ${subject}.`, `The ${subject}`)(context), "lowProbability");
}

/** For a title or a source, and not for the name of what is largest. */
const asksForLettering = (question: string): boolean =>
  isAboutText(question) && !/\b(?:name|label|\w+est|most|least)\b/i.test(question);

const said = (result: Answer): Parts => ({
  passages: [passage("model", "answer", "text" in result ? result.text : fixedPhrase("answerUnsure"))],
  regions: [],
  unsure: "unsure" in result ? result.unsure : undefined,
});

const unlessEmpty = (passages: Passage[], unsure: UnsureReason): Parts =>
  passages.length ? { passages, regions: [] } : said({ unsure });
