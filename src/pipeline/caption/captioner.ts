/** Chooses, orders and words the regions of a photo. */
import { escapeRegExp } from "es-toolkit";
import { listed, sentence, sparing, withFittingArticle, withoutQuotation } from "../../english/grammar.ts";
import type { Lexicon } from "../../english/lexicon.ts";
import { fixedPhrase } from "../../english/phrases.ts";
import type { UserAdapter } from "../../models/base/kv-cache.ts";
import type { VisionLanguageModel } from "../../models/base/vision-language.ts";
import type { Floats } from "../../onnx/tensor.ts";
import { passage, type Description, type MentionedRegion, type RegionId } from "../../shared/description.ts";
import { DEFAULT_DETAIL } from "../../shared/limits.ts";
import { furtherRegions, mainRegions } from "../regions/choose.ts";
import type { Planner, Strategy } from "../regions/planner.ts";
import { isWorn, type Region } from "../regions/region.ts";
import type { RankedRegion } from "../regions/select.ts";
import { BeamSearch } from "./beam-search.ts";
import { ground, mentioned } from "./grounding.ts";
import { BeamPenalty } from "./penalties.ts";
import { PointerRows, pointerTo, type Pointer } from "./pointer.ts";

export interface Scene {
  image: Floats;
  /** Most worth mentioning first. */
  regions: RankedRegion[];
  presence: Map<string, number>;
  user?: UserAdapter;
}

export interface Caption extends Pick<Description, "passages" | "regions"> {
  /** The regions that the decoder was asked to name. */
  planned: Region[];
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

export const taughtTerms = ({ regions }: Pick<Scene, "regions">): string[] =>
  regions.flatMap(({ taught, label }) => (taught ? label : []));

export class Captioner {
  readonly rows: PointerRows;
  readonly search: BeamSearch;

  constructor(
    private readonly model: VisionLanguageModel,
    private readonly planner: Planner,
    private readonly lexicon: Lexicon,
  ) {
    this.rows = new PointerRows(model);
    this.search = new BeamSearch(this.rows);
  }

  async caption(scene: Scene, detail: number, strategy?: Strategy): Promise<Caption & { certainty: number }> {
    const main = await this.planner.order(mainRegions(scene.regions, detail, this.lexicon), strategy);
    return this.tell(scene, main, detail);
  }

  /** Words an ordered plan as one sentence. At high levels it then lists further regions, up to `detail` in all. */
  async tell(scene: Scene, main: RankedRegion[], detail = main.length): Promise<Caption & { certainty: number }> {
    const cache = await this.model.continue(scene.image, scene.user);
    const penalty = new BeamPenalty(this.lexicon, scene.presence);
    const { pieces, certainty } = await this.search.sentence(cache, pointersFor(main, detail), penalty);
    const terms = taughtTerms(scene);
    const spelt = main.filter(({ taught }) => taught).reduce(speltAsTaught, pieces.join(""));
    const words = sparing(terms, withoutQuotation, spelt);
    const text = sparing(terms, sentence, detail === 1 && main.length ? this.upTo(main[0], words) : words);
    const regions = ground(text, [...main, ...scene.regions], this.lexicon);
    const caption = passage("model", "caption", text, regions);
    const rest = await this.list(scene, caption.regionIds, detail > DEFAULT_DETAIL ? detail - regions.length : 0);
    return {
      passages: [caption, ...rest.passages],
      regions: [...regions, ...rest.regions],
      planned: [...main, ...rest.planned],
      certainty,
    };
  }

  /** Up to `count` regions beyond those told. It has no passage when there are none. */
  async list(scene: Scene, told: RegionId[], count: number): Promise<Caption> {
    const waiting = count > 0 ? furtherRegions(scene.regions, told, this.lexicon).slice(0, count + SPARE_PHRASES) : [];
    if (!waiting.length) return { passages: [], regions: [], planned: [] };
    const penalty = new BeamPenalty(this.lexicon, scene.presence);
    const cache = await this.model.continue(scene.image, scene.user);
    const phrases = await this.search.phrases(cache, waiting.map(pointerTo));
    const [regions, planned]: [MentionedRegion[], Region[]] = [[], []];
    for (const [index, region] of waiting.entries()) {
      const words = region.taught ? region.label : this.phraseFor(region.label, phrases[index], penalty);
      planned.push(region);
      if (words && regions.push(mentioned(region, words)) === count) break;
    }
    const text = fixedPhrase("alsoVisible", listed(regions.map(({ words }) => words)));
    return { passages: regions.length ? [passage("model", "list", text, regions)] : [], regions, planned };
  }

  /** At the lowest level the decoder may run on to a second thing, which is cut off. */
  private upTo({ label }: Region, words: string): string {
    const end = this.lexicon.find(words, label)?.end ?? words.length;
    return this.lexicon.mentions(words).some(({ start }) => start > end + 1) ? words.slice(0, end) : words;
  }

  /** Nothing where the decoder's words name something else. */
  private phraseFor(label: string, words: string, penalty: BeamPenalty): string | undefined {
    const nouns = this.lexicon.nounsIn(words);
    // One name for a garment is enough: "jeans", and not "jeans pants".
    const garment = nouns.find(
      (noun) => isWorn(this.lexicon.categoryOf(label)) && this.lexicon.overlap(noun.label, label),
    );
    const mention = garment ?? this.lexicon.findAlike(words, label);
    const doubted = nouns.some((noun) => noun.label !== label && penalty.doubt(noun.label));
    const phrase = withFittingArticle(words.slice(0, mention?.end).trim());
    // Hair is worth a mention for its colour or length, and not for being there.
    return mention && !doubted && phrase !== "hair" ? phrase : undefined;
  }
}

/** The decoder may take a name for a common noun, and write "a miso". */
function speltAsTaught(text: string, { label, category }: Region): string {
  const article = /^\p{Lu}/u.test(label) && (category === "animals" || category === "people") ? "(?:an? )?" : "";
  return text.replace(new RegExp(`(?<!\\p{L})${article}${escapeRegExp(label)}`, "iu"), () => label);
}
