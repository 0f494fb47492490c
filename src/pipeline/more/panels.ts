/** A comic or a collage, panel by panel: what each shows, and the words in it. */
import { compact, range, sumBy } from "es-toolkit";
import { sentence } from "../../english/grammar.ts";
import { crop, fromView, viewOf } from "../../image/framing.ts";
import { area, overlap, WHOLE, type Box } from "../../image/geometry.ts";
import { panelsOf } from "../../image/panels.ts";
import { captionOf } from "../../shared/description.ts";
import type { TextBlock } from "../text/reading.ts";
import { checkedSentence } from "./claims.ts";
import { detail, quotedBlock, stated, type Context, type Step } from "./step.ts";

const MAX_PANELS = 12;
/** The share of the picture that its panels must cover. */
const COVERED = 0.55;
const SURE_OF_PANELS = 0.5;
/** The share of a block of text that must lie in each of two panels. */
const STRADDLING = 0.1;

/** None for a single picture. A horizon or a wall is a straight edge too, so the model must agree. */
export const panelsIn = ({ analysis, glance }: Context): Promise<Box[]> =>
  analysis.remember("panels", async () => {
    const { kind, fine } = analysis.appearance;
    if (kind === "chart" || kind === "screenshot") return [];
    // Of a long strip only the middle was analysed, and all its panels count.
    const frame = viewOf(analysis.picture) === WHOLE ? analysis.view : WHOLE;
    const panels = panelsOf(crop(analysis.picture, frame)).map((box) => fromView(box, frame));
    if (panels.length < 2 || panels.length > MAX_PANELS || sumBy(panels, area) < COVERED * area(frame)) return [];
    if (fine?.phrase === "kindComic") return panels;
    const [yes] = await glance(analysis).chancesOfYes([
      "Is this image a collage of several separate pictures or panels?",
    ]);
    return yes >= SURE_OF_PANELS ? panels : [];
  });

export const panelCount: Step = async (context) => [stated("panelCount", String((await panelsIn(context)).length))];

const isWithin = ({ box }: TextBlock, panel: Box): boolean => overlap(box!, panel) > area(box!) / 2;

/** A title, or a line beneath. */
export const textAroundPanels: Step = async (context) => {
  const [panels, { blocks }] = [await panelsIn(context), await context.analysis.text(context.options)];
  const outside = blocks.filter(
    (block) => block.box && sumBy(panels, (panel) => overlap(block.box!, panel)) <= area(block.box) / 2,
  );
  return outside.length ? [stated("panelsAround"), ...outside.map(quotedBlock)] : [];
};

export const eachPanel = range(MAX_PANELS).map((index): Step => async (context) => {
  const { analysis, options, lexicon } = context;
  const panels = await panelsIn(context);
  const box = panels[index];
  if (!box) return [];
  const part = await context.closeUp(box);
  const { blocks } = await analysis.text(options);
  // Captions that stand side by side are read as one line, and then each panel must be read alone.
  const isPlaced = (block: TextBlock): boolean =>
    Boolean(block.box) &&
    panels.filter((panel) => overlap(block.box!, panel) > STRADDLING * area(block.box!)).length < 2;
  const words = blocks.every(isPlaced)
    ? blocks.filter((block) => isWithin(block, box))
    : (await part.text(options)).blocks;
  let scene = "";
  if (part.appearance.kind === "photo" && !part.appearance.flaw) {
    const caption = await context.caption(part);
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
