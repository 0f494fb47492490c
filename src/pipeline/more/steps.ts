/** The steps of a long description, in the order in which they are told. Each kind of picture starts with a quick one. */
import { eachAnimal } from "./animals.ts";
import { chartAxes, chartForm, chartValues } from "./chart.ts";
import { controls, placedText, source, textLayout, wholeText } from "./lettering.ts";
import { eachPanel, panelCount, panelsIn, textAroundPanels } from "./panels.ts";
import { eachPerson, people } from "./people.ts";
import { furtherThings, layout } from "./places.ts";
import { background, overview, setting } from "./scene.ts";
import type { Context, Step } from "./step.ts";
import { colourScheme, light } from "./style.ts";

const SHOWN = [...overview, background, people, ...eachPerson, ...eachAnimal, furtherThings, layout];

export async function stepsFor(context: Context): Promise<Step[]> {
  const { kind, depicts, flaw } = context.analysis.appearance;
  if (flaw) return [];
  if ((await panelsIn(context)).length) return [panelCount, textAroundPanels, ...eachPanel, light];
  if (kind === "photo") return [setting, ...SHOWN, placedText, light];
  if (kind === "chart") return [colourScheme, chartForm, chartAxes, chartValues, textLayout, wholeText];
  if (kind === "screenshot") return [colourScheme, source, controls, textLayout, wholeText];
  return depicts ? [colourScheme, ...SHOWN, placedText] : [colourScheme, overview[0], textLayout, placedText];
}
