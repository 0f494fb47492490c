/** A comic or a collage, panel by panel: what each shows, and the words in it. */
import { compact, range, sumBy } from "es-toolkit";
import { sentence } from "../../english/grammar.ts";
import { area, overlap, type Box } from "../../image/geometry.ts";
import { panelsOf } from "../../image/panels.ts";
import { captionOf } from "../../shared/description.ts";
import { DEFAULT_DETAIL } from "../../shared/limits.ts";
import type { TextBlock } from "../text/reading.ts";
import { captionOfPicture } from "../wording.ts";
import { checkedSentence } from "./claims.ts";
import { detail, quotedBlock, stated, type Context, type Step } from "./step.ts";

const MAX_PANELS = 12;
/** The share of the picture that its panels must cover. */
const COVERED = 0.55;
const SURE_OF_PANELS = 0.5;

/** None for a single picture. A horizon or a wall is a straight edge too, so the model must agree. */
export const panelsIn = ({ analysis, glance }: Context): Promise<Box[]> =>
  analysis.remember("panels", async () => {
    const { kind, fine } = analysis.appearance;
    const panels = kind === "chart" || kind === "screenshot" ? [] : panelsOf(analysis.picture);
    if (panels.length < 2 || panels.length > MAX_PANELS || sumBy(panels, area) < COVERED) return [];
    if (fine?.phrase === "kindComic") return panels;
    const [yes] = await glance(analysis).chancesOfYes([
      "Is this image a collage of several separate pictures or panels?",
    ]);
    return yes >= SURE_OF_PANELS ? panels : [];
  });

export const panelCount: Step = async (context) => [stated("panelCount", String((await panelsIn(context)).length))];

export const eachPanel = range(MAX_PANELS).map((index): Step => async (context) => {
  const { analysis, options, lexicon, captioner } = context;
  const box = (await panelsIn(context))[index];
  if (!box) return [];
  const part = await context.closeUp(box);
  const { blocks } = await analysis.text(options);
  const isWithin = (block: TextBlock): boolean => overlap(block.box!, box) > area(block.box!) / 2;
  const words = blocks.every((block) => block.box) ? blocks.filter(isWithin) : (await part.text(options)).blocks;
  let scene = "";
  if (part.appearance.kind === "photo" && !part.appearance.flaw) {
    const caption = await captionOfPicture(part, DEFAULT_DETAIL, captioner, lexicon);
    scene = caption.unsure ? "" : captionOf(caption);
  } else if (part.appearance.kind === "drawing") {
    const witnesses = { analysis: part, look: context.glance(part), lexicon };
    scene = sentence(await checkedSentence(witnesses, "Describe this drawing in one sentence.", "A drawing of"));
  }
  return compact([
    stated(scene || words.length ? "panel" : "panelUnclear", String(index + 1)),
    scene && detail(scene),
    words.length > 0 && stated("panelSays"),
    ...words.map(quotedBlock),
  ]);
});
