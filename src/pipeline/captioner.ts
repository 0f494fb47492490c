/** Chooses, orders and words the regions of a photo. */
import { escapeRegExp, sortBy, uniqBy } from "es-toolkit";
import type { Floats } from "../networks/tensor.ts";
import { DEFAULT_DETAIL } from "../shared/limits.ts";
import { furtherRegions, mainRegions } from "./choice.ts";
import { Writer } from "./generation.ts";
import { Judge } from "./judge.ts";
import type { Context, Language, UserAdapter } from "./language.ts";
import { nounPhrase, type Lexicon } from "./lexicon.ts";
import type { Planner, Strategy } from "./plan.ts";
import { PointerRows, pointerTo, type Pointer } from "./pointer.ts";
import type { MentionedRegion, Region } from "./region.ts";
import type { RankedRegion } from "./selection.ts";
import { listed, sentence, withFittingArticle, withoutQuotation } from "./wording.ts";

export interface Scene {
  image: Floats;
  /** Most worth mentioning first. */
  regions: RankedRegion[];
  presence: Map<string, number>;
  user?: UserAdapter;
}

export interface Passage {
  text: string;
  regions: MentionedRegion[];
  planned: Region[];
}

export interface Caption extends Passage {
  certainty: number;
}

/** Whatever the detector found, the decoder may name this many things of its own accord. */
export const OWN_ACCORD = { most: 2 };

export function pointersFor(main: Region[], detail: number): Pointer[] {
  const plan = main.map(pointerTo);
  while (plan.length < Math.max(1, Math.min(detail, OWN_ACCORD.most))) plan.push({});
  return plan;
}

export class Captioner {
  readonly rows: PointerRows;
  readonly writer: Writer;

  constructor(
    private readonly language: Language,
    private readonly planner: Planner,
    private readonly lexicon: Lexicon,
  ) {
    this.rows = new PointerRows(language.tokens);
    this.writer = new Writer(this.rows);
  }

  async caption(scene: Scene, detail: number, strategy?: Strategy): Promise<Caption> {
    return this.tell(
      scene,
      await this.planner.order(mainRegions(scene.regions, detail, this.lexicon), strategy),
      detail,
    );
  }

  /** Words an ordered plan as one sentence. At high levels it then lists further regions, up to `detail` in all. */
  async tell(scene: Scene, main: Region[], detail = main.length): Promise<Caption> {
    const context = await this.language.about(scene.image, scene.user);
    const plan = pointersFor(main, detail);
    const { pieces, certainty } = await this.writer.sentence(context, plan, new Judge(this.lexicon, scene.presence));
    const text = sentence(main.filter(({ taught }) => taught).reduce(speltAsTaught, withoutQuotation(pieces.join(""))));
    const regions = this.ground(text, [...main, ...scene.regions]);
    const room = detail > DEFAULT_DETAIL ? detail - Math.max(plan.length, regions.length) : 0;
    const rest = await this.list(
      context,
      scene,
      furtherRegions(scene.regions, text, this.lexicon).slice(0, Math.max(0, room)),
    );
    return {
      text: `${text} ${rest.text}`.trim(),
      regions: [...regions, ...rest.regions],
      planned: [...main, ...rest.planned],
      certainty,
    };
  }

  /** Up to `count` regions that `told` does not mention. The text is empty when there are none. */
  async more(scene: Scene, told: string, count: number): Promise<Passage> {
    const waiting = furtherRegions(scene.regions, told, this.lexicon).slice(0, count);
    if (!waiting.length) return { text: "", regions: [], planned: [] };
    return this.list(await this.language.about(scene.image, scene.user), scene, waiting);
  }

  private async list(context: Context, scene: Scene, planned: Region[]): Promise<Passage> {
    const judge = new Judge(this.lexicon, scene.presence);
    const phrases = await this.writer.phrases(context, planned.map(pointerTo));
    const regions = planned.flatMap(({ box, category, label }, index) => {
      const [words] = phrases[index].pieces;
      const mention = this.lexicon.find(words, label);
      const doubted = this.lexicon.nounsIn(words).some((noun) => noun.label !== label && judge.doubt(noun.label));
      const phrase = withFittingArticle(words.slice(0, mention?.end).trim());
      // Hair is worth a mention for its colour or length, and not for being there.
      return mention && !doubted && phrase !== "hair" ? { box, category, label, words: phrase } : [];
    });
    const text = regions.length ? sentence(`Also visible: ${listed(regions.map(({ words }) => words))}`) : "";
    return { text, regions, planned };
  }

  /** Ties the caption's noun phrases back to regions. */
  private ground(text: string, regions: Region[]): MentionedRegion[] {
    const found = uniqBy(regions, ({ label }) => label).flatMap(({ box, category, label }) => {
      const mention = this.lexicon.find(text, label);
      return mention ? { mention, region: { box, category, label } } : [];
    });
    return sortBy(found, [({ mention }) => mention.start]).map(({ mention, region }, index, sorted) => ({
      ...region,
      words: nounPhrase(text, mention, Math.min(mention.start, sorted[index - 1]?.mention.end ?? 0)),
    }));
  }
}

/** The decoder may take a name for a common noun, and write "a miso". */
function speltAsTaught(text: string, { label, category }: Region): string {
  const article = /^\p{Lu}/u.test(label) && (category === "animals" || category === "people") ? "(?:an? )?" : "";
  return text.replace(new RegExp(`(?<!\\p{L})${article}${escapeRegExp(label)}`, "iu"), () => label);
}
