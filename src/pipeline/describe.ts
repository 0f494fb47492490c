/** The whole pipeline: look at a picture once, then describe it, say more, or answer questions. */
import { lowerFirst, once } from "es-toolkit";
import { sentence, withoutGender } from "../english/grammar.ts";
import { Lexicon } from "../english/lexicon.ts";
import { crop, fromView, padded, viewOf } from "../image/framing.ts";
import { WHOLE, type Box } from "../image/geometry.ts";
import type { Picture } from "../image/picture.ts";
import { generate } from "../models/base/generate.ts";
import { parseJson, weightsOf, type ModelFiles, type TrainedName } from "../models/packs.ts";
import { SmolVlmEncoder, type ImageEncoder } from "../models/smolvlm/encoder.ts";
import { Language } from "../models/smolvlm/model.ts";
import { Tokenizer } from "../models/smolvlm/tokenizer.ts";
import { Graph } from "../onnx/graph.ts";
import type { Runtime, Session } from "../onnx/runtime.ts";
import { Safetensors } from "../onnx/safetensors.ts";
import type { Floats, Weights } from "../onnx/tensor.ts";
import { appearanceNetwork, classifyAppearance, type Appearance, type Flaw, type Kind } from "./appearance.ts";
import { Captioner, type Caption, type Scene } from "./caption/captioner.ts";
import { LAYOUT_OPENING, layoutOf } from "./caption/layout.ts";
import { answer } from "./questions.ts";
import { isTrusted } from "./regions/choose.ts";
import { Planner } from "./regions/planner.ts";
import type { MentionedRegion } from "./regions/region.ts";
import { Stopwatch } from "./stopwatch.ts";
import { loadOcr, runOcr } from "./text/ocr.ts";
import { readText, type Readers } from "./text/read.ts";

/** Everything that we know from looking at a picture. Boxes are relative to `view`. */
export interface Analysis extends Scene {
  picture: Picture;
  view: Box;
  patches: Floats;
  appearance: Appearance;
  /** The slow, full-size look, and the text read from it. Each is worked out when first needed. */
  study(): Promise<Floats>;
  text(): Promise<string>;
}

export interface Style {
  detail: number;
  guessGender: boolean;
}

export interface Description {
  caption: string;
  imageText: string;
  regions: MentionedRegion[];
}

const KIND_NAMES: Record<Exclude<Kind, "photo">, string> = {
  graphic: "A graphic",
  screenshot: "A screenshot",
  chart: "A chart",
  logo: "A logo",
  drawing: "A drawing",
};
const FLAW_NAMES: Record<Flaw, string> = {
  blank: "A blank picture",
  dark: "A picture that is too dark to describe",
  blurred: "A picture that is too blurred to describe",
};
/** With no trusted region, and words less certain than this or a soft picture, a caption is a guess and says so. */
const MIN_CERTAINTY = 0.3;
const SURE_OF_DRAWING = 0.85;
const REGIONS_PER_MORE = 4;

export class Describer {
  readonly stopwatch = new Stopwatch();
  readonly captioner: Captioner;
  private readonly ocrEngine = once(() => loadOcr(this.files));

  private constructor(
    readonly encoder: ImageEncoder,
    readonly language: Language,
    readonly planner: Planner,
    readonly lexicon: Lexicon,
    private readonly appearance: Session,
    private readonly files: ModelFiles,
  ) {
    this.captioner = new Captioner(language, planner, lexicon);
  }

  static async load(runtime: Runtime, files: ModelFiles, accelerate = (eyes: ImageEncoder): ImageEncoder => eyes): Promise<Describer> {
    const trained = (name: TrainedName): Promise<Weights> => weightsOf(files, name);
    const tokens = await Tokenizer.load(files);
    const lexicon = new Lexicon(parseJson(await files("lexicon.json")));
    const graph = new Graph({ frozen: await trained("appearance.safetensors") });
    return new Describer(
      accelerate(
        await SmolVlmEncoder.load(runtime, new Safetensors(await files("vision.int8")), await trained("student.safetensors")),
      ),
      await Language.load(
        runtime,
        new Safetensors(await files("decoder.int8")),
        tokens,
        await trained("caption.safetensors"),
      ),
      await Planner.load(runtime, files, lexicon, tokens),
      lexicon,
      await runtime(graph, appearanceNetwork(graph)),
      files,
    );
  }

  async look(picture: Picture): Promise<Analysis> {
    const { time } = this.stopwatch;
    const view = viewOf(picture);
    const { patches, tokens: image } = await time("vision", () => this.encoder.glance(crop(picture, view)));
    const { regions, presence } = await time("regions", () => this.planner.detect({ patches, tokens: image }));
    const appearance = await time("appearance", async () =>
      classifyAppearance((await this.appearance.run({ patches })).traits, picture),
    );
    const studyPart = async (part: Box): Promise<Floats> =>
      (await this.encoder.study(padded(crop(picture, part)))).tokens;
    const study = once(() => studyPart(WHOLE));
    const readers: Readers = {
      print: async () => runOcr(await this.ocrEngine(), picture),
      ask: async (part, query) => generate(this.language, await (part === WHOLE ? study() : studyPart(part)), query),
    };
    const text = once(() => time("text", () => readText(readers, picture, appearance)));
    return {
      picture,
      view,
      patches,
      image,
      regions: await this.planner.rank(regions),
      presence,
      appearance,
      study,
      text,
    };
  }

  async describe(analysis: Analysis, style: Style): Promise<Description> {
    const { text, regions } = await this.stopwatch.time("caption", () => this.caption(analysis, style.detail));
    const part = analysis.view[0] > 0 ? "The middle of a very wide picture" : "The top of a very tall picture";
    const notes = [analysis.picture.animated && "An animation", analysis.view !== WHOLE && regions.length && part];
    const lead = notes.filter(Boolean).map((note) => `${note}. `);
    return { ...finish({ text: lead.join("") + text, regions }, analysis, style), imageText: await analysis.text() };
  }

  /** Regions that `told` leaves out, and after those where things are. The caption is empty when nothing is left. */
  async more(analysis: Analysis, told: string, style: Style): Promise<Description> {
    const { kind, flaw } = analysis.appearance;
    if (kind !== "photo" || flaw || told.includes(LAYOUT_OPENING)) return { caption: "", imageText: "", regions: [] };
    const more = await this.captioner.more(analysis, told, REGIONS_PER_MORE);
    const text =
      more.text ||
      layoutOf(
        analysis.regions.filter(({ label }) => this.lexicon.find(told, label)),
        this.lexicon,
      );
    return { ...finish({ ...more, text }, analysis, style), imageText: "" };
  }

  async ask(analysis: Analysis, question: string, { guessGender }: Style): Promise<string> {
    if (analysis.appearance.flaw) return sentence(FLAW_NAMES[analysis.appearance.flaw]);
    const text = await answer(this.language, this.lexicon, { ...analysis, image: await analysis.study() }, question);
    return guessGender ? text : withoutGender(text);
  }

  private async caption(analysis: Analysis, detail: number): Promise<Pick<Caption, "text" | "regions">> {
    const { kind, flaw } = analysis.appearance;
    if (flaw) return { text: sentence(FLAW_NAMES[flaw]), regions: [] };
    if (kind === "photo" || analysis.regions[0]?.taught) {
      const caption = await this.captioner.caption(analysis, detail);
      const unsure = !analysis.regions.some(isTrusted) && (analysis.appearance.soft || caption.certainty < MIN_CERTAINTY);
      return unsure ? { ...caption, text: `Unsure, perhaps ${lowerFirst(caption.text)}` } : caption;
    }
    // Our captions are learned from photos. Anything else gets its subject at most, never a scene.
    const subjects = analysis.regions
      .filter(({ confidence, label }) => confidence > SURE_OF_DRAWING && this.lexicon.isExhaustive(label))
      .slice(0, 1);
    const shows = kind === "drawing" || kind === "graphic" ? subjects : [];
    const { regions } = await this.captioner.more({ ...analysis, regions: shows }, "", 1);
    return { text: sentence([KIND_NAMES[kind], ...regions.map(({ words }) => `showing ${words}`)].join(" ")), regions };
  }
}

function finish(
  { text, regions }: Pick<Caption, "text" | "regions">,
  analysis: Analysis,
  { guessGender }: Style,
): Omit<Description, "imageText"> {
  const taught = analysis.regions.flatMap(({ taught, label }) => (taught ? label : []));
  const worded = (words: string): string => (guessGender ? words : withoutGender(words, taught));
  const placed = (box: Box): Box => fromView(box, analysis.view).map((edge) => Math.round(edge * 1000) / 1000) as Box;
  return {
    caption: worded(text),
    regions: regions.map((region) => ({ ...region, box: placed(region.box), words: worded(region.words) })),
  };
}
