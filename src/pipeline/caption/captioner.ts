/** Chooses, orders and words the regions of a photo. */
import pluralize from "pluralize";
import { listed, sentence, withFittingArticle, withoutArticle, withoutQuotation } from "../../english/grammar.ts";
import type { Lexicon } from "../../english/lexicon.ts";
import { nounSpans } from "../../english/noun-phrases.ts";
import { fixedPhrase } from "../../english/phrases.ts";
import type { Vocabulary } from "../../english/vocabulary.ts";
import { mergedTokens } from "../../models/base/merge-tokens.ts";
import type { VisionLanguageModel } from "../../models/base/vision-language.ts";
import type { Floats } from "../../onnx/tensor.ts";
import { memory, type Remember } from "../../shared/memory.ts";
import { passage, type Description } from "../../shared/description.ts";
import type { Presence } from "../regions/calibration.ts";
import { planFor } from "../regions/choose.ts";
import type { Planner, Strategy } from "../regions/planner.ts";
import { isWorn, nameOf, type Region } from "../regions/region.ts";
import type { RankedRegion } from "../regions/select.ts";
import { BeamSearch } from "./beam-search.ts";
import { ground, mentioned } from "./grounding.ts";
import { BeamPenalty } from "./penalties.ts";
import { PointerRows, pointerTo, type Pointer } from "./pointer.ts";

export interface Scene {
  image: Floats;
  /** Most worth mentioning first. */
  regions: RankedRegion[];
  presence: Presence;
}

export interface Caption extends Pick<Description, "passages" | "regions"> {
  /** The regions that the decoder was asked to name. */
  planned: Region[];
}

/** Whatever the detector found, the decoder may name this many things of its own accord. */
const OWN_ACCORD = 2;

function pointersFor(main: Region[], detail: number): Pointer[] {
  const plan = main.map(pointerTo);
  while (plan.length < Math.max(1, Math.min(detail, OWN_ACCORD))) plan.push({});
  return plan;
}

const sentences = new WeakMap<Presence, Remember>();

export class Captioner {
  readonly rows: PointerRows;
  readonly search: BeamSearch;

  constructor(
    private readonly model: VisionLanguageModel,
    private readonly planner: Planner,
    private readonly lexicon: Lexicon,
    private readonly vocabulary: Vocabulary,
  ) {
    this.rows = new PointerRows(model);
    this.search = new BeamSearch(this.rows);
  }

  async caption(scene: Scene, detail: number, strategy?: Strategy): Promise<Caption> {
    const { sentence, listed } = planFor(scene.regions, detail, this.lexicon);
    const first = await this.tell(scene, await this.planner.order(sentence, strategy), detail);
    // Whatever the sentence left out is listed too, so that a level always names all of its plan.
    const said = ({ id, label }: RankedRegion): boolean =>
      first.regions.some((region) => region.id === id || this.lexicon.overlap(region.label, label));
    const rest = await this.list(
      scene,
      [...sentence, ...listed].filter((region) => !said(region)),
    );
    return {
      passages: [...first.passages, ...rest.passages],
      regions: [...first.regions, ...rest.regions],
      planned: [...sentence, ...listed],
    };
  }

  /** Words an ordered plan as one sentence. It has no passage if there is no plan and the decoder finds nothing to say. */
  async tell(scene: Scene, plan: RankedRegion[], detail = plan.length): Promise<Caption> {
    const pieces = await this.searched(scene, plan, detail);
    const drafted = pieces?.join("") ?? listed(plan.map((region) => this.plainPhrase(region)));
    const text = sentence(
      withoutQuotation(plan.reduce((words, region) => this.withOwnArticle(words, region), drafted)),
    );
    const regions = ground(text, [...plan, ...scene.regions], this.lexicon);
    return { passages: text ? [passage("model", "caption", text, regions)] : [], regions, planned: plan };
  }

  /** A noun phrase for each region. It has no passage when there are none. */
  async list(scene: Scene, planned: RankedRegion[]): Promise<Caption> {
    if (!planned.length) return { passages: [], regions: [], planned };
    const cache = await this.model.continue(mergedTokens(scene.image));
    const phrases = await this.search.phrases(cache, planned.map(pointerTo));
    const regions = planned
      .map((region, index) =>
        mentioned(region, this.phraseFor(region, phrases[index], scene) ?? this.plainPhrase(region)),
      )
      // Hair is worth a mention for its colour or length, and not for being there.
      .filter(({ words }) => words !== "hair");
    const text = fixedPhrase("alsoVisible", listed(regions.map(({ words }) => words)));
    return { passages: regions.length ? [passage("model", "list", text, regions)] : [], regions, planned };
  }

  penalty({ presence }: Pick<Scene, "presence">, mostThings?: number): BeamPenalty {
    return new BeamPenalty(this.lexicon, presence, {
      isCommon: (word) => this.vocabulary.common.has(word),
      mostThings,
    });
  }

  /** Teaching and a change of level often leave the plan as it was, and then the search is not run again. */
  private async searched(scene: Scene, plan: RankedRegion[], detail: number): Promise<string[] | undefined> {
    const pointers = pointersFor(plan, detail);
    const key = JSON.stringify([pointers.map(({ label, region }) => [label, region?.box]), detail === 1]);
    if (!sentences.has(scene.presence)) sentences.set(scene.presence, memory());
    return sentences.get(scene.presence)!(key, async () => {
      const cache = await this.model.continue(mergedTokens(scene.image));
      return this.search.sentence(cache, pointers, this.penalty(scene, detail === 1 ? 1 : undefined));
    });
  }

  /** The decoder puts "a" before names that it has seldom seen, plural or not. */
  private withOwnArticle(text: string, region: Region): string {
    const name = nameOf(region);
    const noun = this.lexicon.find(text, name);
    if (!noun || this.lexicon.withArticle(name) !== name) return text;
    // In "a cheese pizza" the article is the pizza's, and in "a tile" it is right.
    const isHead = !nounSpans(text).some(({ start }) => start === noun.end + 1);
    return isHead && text.slice(noun.start, noun.end).toLowerCase() === name.toLowerCase()
      ? withoutArticle(text, noun)
      : text;
  }

  private plainPhrase(region: Region): string {
    const name = nameOf(region);
    return region.several! > 0 ? pluralize(name) : withFittingArticle(this.lexicon.withArticle(name));
  }

  /** Nothing where the decoder's words name something else. */
  private phraseFor(region: Region, words: string, scene: Scene): string | undefined {
    // One name for a garment is enough: "jeans", and not "jeans pants".
    const garment = this.lexicon
      .nounsIn(words)
      .find((noun) => isWorn(region.category) && this.lexicon.overlap(noun.label, region.label));
    const mention = garment ?? this.lexicon.findAlike(words, nameOf(region));
    const phrase = words.slice(0, mention?.end);
    const sound = mention && this.penalty(scene).allows([phrase], [pointerTo(region)]);
    return sound ? withFittingArticle(this.withOwnArticle(phrase, region).trim()) : undefined;
  }
}
