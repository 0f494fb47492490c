/** Chooses, orders and words the regions of a photo. */
import { escapeRegExp, sortBy, uniqBy } from "es-toolkit";
import { listed, sentence, withFittingArticle, withoutQuotation } from "../../english/grammar.ts";
import { nounPhrase, type Lexicon, type Mention } from "../../english/lexicon.ts";
import type { Language, UserAdapter } from "../../models/smolvlm/model.ts";
import type { Floats } from "../../onnx/tensor.ts";
import { DEFAULT_DETAIL } from "../../shared/limits.ts";
import { furtherRegions, mainRegions } from "../regions/choose.ts";
import type { Planner, Strategy } from "../regions/planner.ts";
import { isWorn, type MentionedRegion, type Region } from "../regions/region.ts";
import type { RankedRegion } from "../regions/select.ts";
import { BeamSearch } from "./beam-search.ts";
import { BeamPenalty } from "./penalties.ts";
import { PointerRows, pointerTo, type Pointer } from "./pointer.ts";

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
const OWN_ACCORD = 2;

/** A list may lose a phrase or two to doubt, so it asks for some more. */
const SPARE_PHRASES = 2;

export function pointersFor(main: Region[], detail: number): Pointer[] {
  const plan = main.map(pointerTo);
  while (plan.length < Math.max(1, Math.min(detail, OWN_ACCORD))) plan.push({});
  return plan;
}

export class Captioner {
  readonly rows: PointerRows;
  readonly writer: BeamSearch;

  constructor(
    private readonly language: Language,
    private readonly planner: Planner,
    private readonly lexicon: Lexicon,
  ) {
    this.rows = new PointerRows(language.tokens);
    this.writer = new BeamSearch(this.rows);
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
    const { pieces, certainty } = await this.writer.sentence(context, plan, new BeamPenalty(this.lexicon, scene.presence));
    const words = main.filter(({ taught }) => taught).reduce(speltAsTaught, withoutQuotation(pieces.join("")));
    const text = sentence(detail === 1 && main.length ? this.upTo(main[0], words) : words);
    const regions = this.ground(text, [...main, ...scene.regions]);
    const rest = await this.more(scene, text, detail > DEFAULT_DETAIL ? detail - regions.length : 0);
    return {
      text: `${text} ${rest.text}`.trim(),
      regions: [...regions, ...rest.regions],
      planned: [...main, ...rest.planned],
      certainty,
    };
  }

  /** Up to `count` regions that `told` does not mention. The text is empty when there are none. */
  async more(scene: Scene, told: string, count: number): Promise<Passage> {
    const waiting = count > 0 ? furtherRegions(scene.regions, told, this.lexicon).slice(0, count + SPARE_PHRASES) : [];
    if (!waiting.length) return { text: "", regions: [], planned: [] };
    const judge = new BeamPenalty(this.lexicon, scene.presence);
    const phrases = await this.writer.phrases(
      await this.language.about(scene.image, scene.user),
      waiting.map(pointerTo),
    );
    const [regions, planned]: [MentionedRegion[], Region[]] = [[], []];
    for (const [index, region] of waiting.entries()) {
      const { box, category, label } = region;
      const words = this.phraseFor(label, phrases[index], judge);
      planned.push(region);
      if (words && regions.push({ box, category, label, words }) === count) break;
    }
    const text = regions.length ? sentence(`Also visible: ${listed(regions.map(({ words }) => words))}`) : "";
    return { text, regions, planned };
  }

  /** At the lowest level the decoder may run on to a second thing, which is cut off. */
  private upTo({ label }: Region, words: string): string {
    const end = this.lexicon.find(words, label)?.end ?? words.length;
    return this.lexicon.mentions(words).some(({ start }) => start > end + 1) ? words.slice(0, end) : words;
  }

  /** Nothing where the decoder's words name something else. */
  private phraseFor(label: string, words: string, judge: BeamPenalty): string | undefined {
    const nouns = this.lexicon.nounsIn(words);
    // One name for a garment is enough: "jeans", and not "jeans pants".
    const garment = nouns.find(
      (noun) => isWorn(this.lexicon.categoryOf(label)) && this.lexicon.overlap(noun.label, label),
    );
    const mention = garment ?? this.lexicon.findAlike(words, label);
    const doubted = nouns.some((noun) => noun.label !== label && judge.doubt(noun.label));
    const phrase = withFittingArticle(words.slice(0, mention?.end).trim());
    // Hair is worth a mention for its colour or length, and not for being there.
    return mention && !doubted && phrase !== "hair" ? phrase : undefined;
  }

  /** Ties the caption's noun phrases back to regions. */
  private ground(text: string, regions: Region[]): MentionedRegion[] {
    const sought = (find: (label: string) => Mention | undefined): { mention: Mention; region: Region }[] =>
      regions.flatMap((region) => {
        const mention = find(region.label);
        return mention ? { mention, region } : [];
      });
    const found = uniqBy(
      [...sought((label) => this.lexicon.find(text, label)), ...sought((label) => this.lexicon.findAlike(text, label))],
      ({ mention }) => mention.start,
    );
    return sortBy(found, [({ mention }) => mention.start]).map(
      ({ mention, region: { box, category, label } }, index, sorted) => ({
        box,
        category,
        label,
        words: nounPhrase(text, mention, Math.min(mention.start, sorted[index - 1]?.mention.end ?? 0)),
      }),
    );
  }
}

/** The decoder may take a name for a common noun, and write "a miso". */
function speltAsTaught(text: string, { label, category }: Region): string {
  const article = /^\p{Lu}/u.test(label) && (category === "animals" || category === "people") ? "(?:an? )?" : "";
  return text.replace(new RegExp(`(?<!\\p{L})${article}${escapeRegExp(label)}`, "iu"), () => label);
}
