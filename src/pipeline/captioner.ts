/** Selects, orders and words the regions of a photo. */
import { partition, sortBy, uniqBy } from "es-toolkit";
import type { Floats } from "../networks/tensor.ts";
import { Writer } from "./generation.ts";
import { Judge } from "./judge.ts";
import type { Context, Language, UserAdapter } from "./language.ts";
import { nounPhrase, type Lexicon } from "./lexicon.ts";
import type { Planner, Strategy } from "./plan.ts";
import { PointerRows, type Pointer } from "./pointer.ts";
import type { MentionedRegion, Region } from "./region.ts";
import { listed, sentence } from "./wording.ts";

export interface Scene {
  image: Floats;
  /** Most worth mentioning first. */
  regions: Region[];
  presence: Map<string, number>;
  user?: UserAdapter;
}

export interface Caption {
  text: string;
  regions: MentionedRegion[];
  planned: Region[];
  certainty: number;
}

export const BARS = {
  /** Under this the decoder gets no label, and names what it sees in the box. */
  label: 0.6,
  /** Past the main sentence a region is named with no context to check it, so the detector must be this sure. */
  extra: 0.5,
  /** More regions than this make one sentence invent ways to join them. */
  sentence: 4,
};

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
    const main = await this.planner.order(this.mainRegions(scene.regions, detail), strategy);
    return this.tell(scene, main, detail);
  }

  /** Words an ordered plan as one sentence, then lists further regions until `detail` have been mentioned. */
  async tell(scene: Scene, main: Region[], detail = main.length): Promise<Caption> {
    const context = await this.language.about(scene.image, scene.user);
    const judge = new Judge(this.lexicon, scene.presence);
    const plan = main.map(pointerTo);
    // Whatever the detector found, the decoder may say this much of its own accord.
    while (plan.length < Math.min(detail, 2)) plan.push({});
    const { pieces, certainty } = await this.writer.sentence(context, plan, judge);
    const text = sentence(pieces.join(""));
    const regions = this.ground(text, pieces, main, scene.regions);
    const room = detail > BARS.sentence ? detail - Math.max(plan.length, regions.length) : 0;
    const rest = await this.list(context, scene, this.unmentioned(scene, text).slice(0, Math.max(0, room)));
    return {
      text: `${text} ${rest.text}`.trim(),
      regions: [...regions, ...rest.regions],
      planned: [...main, ...rest.planned],
      certainty,
    };
  }

  /** Up to `count` regions that `told` does not mention. The text is empty when there are none. */
  async more(scene: Scene, told: string, count: number): Promise<Omit<Caption, "certainty">> {
    const waiting = this.unmentioned(scene, told);
    if (!waiting.length) return { text: "", regions: [], planned: [] };
    const all = await this.list(await this.language.about(scene.image, scene.user), scene, waiting.slice(0, 2 * count));
    return { ...listOf(all.regions.slice(0, count)), planned: all.planned };
  }

  private mainRegions(ranked: Region[], detail: number): Region[] {
    const chosen = ranked.slice(0, detail);
    const [worn, others] = partition(chosen, ({ category }) => category === "clothing" || category === "bodyparts");
    // Clothes join a sentence about their wearer easily, and make no sense without one.
    const wearer = others
      .slice(0, BARS.sentence)
      .some(({ category }) => category === "people" || category === "animals");
    const sure = (region: Region): boolean => chosen.indexOf(region) < 3 || region.confidence >= BARS.extra;
    return [...others.slice(0, BARS.sentence), ...(wearer || !others.length ? worn.slice(0, 2) : [])].filter(sure);
  }

  private unmentioned({ regions }: Scene, told: string): Region[] {
    const trusted = regions.filter(({ confidence }) => confidence >= BARS.extra);
    return trusted.filter(({ label }) => !this.lexicon.find(told, label));
  }

  private async list(context: Context, scene: Scene, planned: Region[]): Promise<Omit<Caption, "certainty">> {
    const judge = new Judge(this.lexicon, scene.presence);
    const phrases = await this.writer.phrases(
      context,
      planned.map((region) => ({ region, label: region.label })),
    );
    const regions = planned.flatMap(({ box, category, label }, index) => {
      const [words] = phrases[index].pieces;
      const mention = this.lexicon.find(words, label);
      if (!mention || this.lexicon.nounsIn(words).some((noun) => judge.doubt(noun.label))) return [];
      return { box, category, label, words: words.slice(0, mention.end).trim() };
    });
    return { ...listOf(regions), planned };
  }

  /** Ties the caption's noun phrases back to regions. */
  private ground(text: string, pieces: string[], main: Region[], all: Region[]): MentionedRegion[] {
    const renamed = main.flatMap((region, index) => {
      const label = this.lexicon.mentions(pieces[index]).at(-1)?.label;
      const unlabelled = !pointerTo(region).label && !this.lexicon.find(text, region.label);
      const fits = label && this.lexicon.categoryOf(label) === region.category && region.category === "animals";
      return unlabelled && fits ? { ...region, label } : [];
    });
    const found = uniqBy([...main, ...all, ...renamed], ({ label }) => label).flatMap(({ box, category, label }) => {
      const mention = this.lexicon.find(text, label);
      return mention ? { mention, region: { box, category, label } } : [];
    });
    return sortBy(found, [({ mention }) => mention.start]).map(({ mention, region }, index, sorted) => ({
      ...region,
      words: nounPhrase(text, mention, Math.min(mention.start, sorted[index - 1]?.mention.end ?? 0)),
    }));
  }
}

export function pointerTo(region: Region): Pointer {
  return { region, taught: region.taught, label: region.confidence >= BARS.label ? region.label : undefined };
}

function listOf(regions: MentionedRegion[]): Pick<Caption, "text" | "regions"> {
  const text = regions.length ? sentence(`Also visible: ${listed(regions.map(({ words }) => words))}`) : "";
  return { text, regions };
}
