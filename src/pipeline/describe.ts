/** The whole pipeline: analyse a picture once, then describe it, say more, or answer questions. */
import { lowerFirst, once } from "es-toolkit";
import { Lexicon } from "../english/lexicon.ts";
import { fixedPhrase, type PhraseKey } from "../english/phrases.ts";
import { crop, padded, viewOf } from "../image/framing.ts";
import { WHOLE, type Box } from "../image/geometry.ts";
import type { Picture } from "../image/picture.ts";
import { parseJson, weightsOf, type ModelFiles } from "../models/base/files.ts";
import { generate, type Completion, type Query } from "../models/base/generate.ts";
import type { LoadOptions, VisionLanguageModel } from "../models/base/vision-language.ts";
import { CAPTIONER } from "../models/captioner.ts";
import { Graph } from "../onnx/graph.ts";
import type { Runtime, Session } from "../onnx/runtime.ts";
import type { Floats } from "../onnx/tensor.ts";
import { throwIfCancelled } from "../shared/cancellation.ts";
import {
  passage,
  withImageText,
  type Description,
  type JobOptions,
  type Kind,
  type Passage,
  type Style,
  type Told,
} from "../shared/description.ts";
import { onDemand, type Analysis } from "./analysis.ts";
import { appearanceNetwork, classifyAppearance, type Appearance, type Flaw } from "./appearance.ts";
import { assemble, withNotes } from "./assemble.ts";
import { Captioner } from "./caption/captioner.ts";
import { layoutOf } from "./caption/layout.ts";
import { answer } from "./questions.ts";
import { isTrusted } from "./regions/choose.ts";
import { Planner } from "./regions/planner.ts";
import { Stopwatch } from "./stopwatch.ts";
import { loadOcr, runOcr } from "./text/ocr.ts";
import { readText, type Readers } from "./text/read.ts";

const KIND_PHRASES: Record<Exclude<Kind, "photo">, PhraseKey> = {
  graphic: "kindGraphic",
  screenshot: "kindScreenshot",
  chart: "kindChart",
  logo: "kindLogo",
  drawing: "kindDrawing",
};
const FLAW_PHRASES: Record<Flaw, PhraseKey> = { blank: "flawBlank", dark: "flawDark", blurred: "flawBlurred" };
/** With no trusted region, and words less certain than this or a soft picture, a caption is a guess and says so. */
const MIN_CERTAINTY = 0.3;
const SURE_OF_DRAWING = 0.85;
const REGIONS_PER_MORE = 4;

export class Describer {
  readonly stopwatch = new Stopwatch();
  readonly captioner: Captioner;
  private readonly ocrEngine = once(() => loadOcr(this.files));

  private constructor(
    readonly model: VisionLanguageModel,
    readonly planner: Planner,
    readonly lexicon: Lexicon,
    private readonly appearance: Session,
    private readonly files: ModelFiles,
  ) {
    this.captioner = new Captioner(model, planner, lexicon);
  }

  static async load(runtime: Runtime, files: ModelFiles, options?: LoadOptions): Promise<Describer> {
    const model = await CAPTIONER.load(runtime, files, options);
    const lexicon = new Lexicon(parseJson(await files("lexicon.json")));
    const planner = await Planner.load(runtime, files, lexicon, model);
    const graph = new Graph({ frozen: await weightsOf(files, "appearance.safetensors") });
    const appearance = await runtime(graph, appearanceNetwork(graph, model.spec.sizes));
    return new Describer(model, planner, lexicon, appearance, files);
  }

  async analyse(picture: Picture): Promise<Analysis> {
    const { time } = this.stopwatch;
    const view = viewOf(picture);
    const { patches, tokens } = await time("vision", () => this.model.encode(crop(picture, view), "low"));
    const { regions: detected, presence } = await time("regions", () => this.planner.detect({ patches, tokens }));
    const regions = await this.planner.rank(detected);
    const appearance = await time("appearance", async () =>
      classifyAppearance((await this.appearance.run({ patches })).traits, picture),
    );
    const slow = this.atFullResolution(picture, appearance);
    return { picture, view, patches, image: tokens, regions, presence, appearance, ...slow };
  }

  /** Where there may be text to read, the caption comes first as a partial result. */
  async describe(analysis: Analysis, style: Style, { signal, onPartial }: JobOptions = {}): Promise<Description> {
    const caption = await this.stopwatch.time("caption", () => this.caption(analysis, style.detail));
    const description = assemble(withNotes(caption, analysis), analysis, style);
    if (analysis.appearance.text !== "none") onPartial?.(description);
    return withImageText(description, await analysis.text(signal));
  }

  /** Regions that are not told yet, and after those where things are. It has no passage when nothing is left. */
  async more(analysis: Analysis, told: Told, style: Style): Promise<Description> {
    const { kind, flaw } = analysis.appearance;
    if (kind !== "photo" || flaw || told.some(({ topic }) => topic === "layout")) {
      return { kind, passages: [], regions: [] };
    }
    const ids = told.flatMap(({ regionIds }) => regionIds);
    const list = await this.captioner.list(analysis, ids, REGIONS_PER_MORE);
    if (list.passages.length) return assemble(list, analysis, style);
    const said = analysis.regions.filter(({ id }) => ids.includes(id));
    return { kind, passages: layoutOf(said, this.lexicon), regions: [] };
  }

  async ask(analysis: Analysis, question: string, { signal }: JobOptions = {}): Promise<Description> {
    const { kind, flaw } = analysis.appearance;
    if (flaw) return { kind, ...flawed(flaw, "answer") };
    const { tokenizer } = this.model;
    const ask = (query: Query): Promise<Completion> => analysis.ask(query, signal);
    const result = await answer(question, { ask, tokenizer, lexicon: this.lexicon, presence: analysis.presence });
    const [text, unsure] = "text" in result ? [result.text] : [fixedPhrase("answerUnsure"), result.unsure];
    return { kind, passages: [passage("model", "answer", text)], regions: [], unsure };
  }

  private async caption(analysis: Analysis, detail: number): Promise<Omit<Description, "kind">> {
    const { kind, flaw, soft } = analysis.appearance;
    if (flaw) return flawed(flaw, "caption");
    if (kind !== "photo" && !analysis.regions[0]?.taught) return this.captionByKind(analysis, kind);
    const { passages, regions, certainty } = await this.captioner.caption(analysis, detail);
    if (analysis.regions.some(isTrusted) || (!soft && certainty >= MIN_CERTAINTY)) return { passages, regions };
    const guess = { ...passages[0], text: fixedPhrase("unsureGuess", lowerFirst(passages[0].text)) };
    return { passages: passages.with(0, guess), regions, unsure: soft ? "blurred" : "lowProbability" };
  }

  /** Our captions are learned from photos. Anything else gets its subject at most, never a scene. */
  private async captionByKind(analysis: Analysis, kind: Exclude<Kind, "photo">): Promise<Omit<Description, "kind">> {
    const subjects = analysis.regions
      .filter(({ confidence, label }) => confidence > SURE_OF_DRAWING && this.lexicon.isExhaustive(label))
      .slice(0, kind === "drawing" || kind === "graphic" ? 1 : 0);
    const { regions } = await this.captioner.list({ ...analysis, regions: subjects }, [], 1);
    const name = fixedPhrase(KIND_PHRASES[kind]);
    const text = regions.length ? fixedPhrase("kindShowing", name, regions[0].words) : name;
    return { passages: [passage("model", "caption", `${text}.`, regions)], regions };
  }

  private atFullResolution(picture: Picture, appearance: Appearance): Pick<Analysis, "ask" | "text"> {
    const encode = async (part: Box, signal?: AbortSignal): Promise<Floats> => {
      await throwIfCancelled(signal);
      return (await this.model.encode(padded(crop(picture, part)), "full")).tokens;
    };
    const whole = onDemand((signal) => encode(WHOLE, signal));
    const ask = async (part: Box, query: Query, signal?: AbortSignal): Promise<Completion> =>
      generate(this.model, await (part === WHOLE ? whole(signal) : encode(part, signal)), query, signal);
    const readers = (signal?: AbortSignal): Readers => ({
      ocr: async () => runOcr(await this.ocrEngine(), picture),
      ask: (part, query) => ask(part, query, signal),
    });
    return {
      ask: (query, signal) => ask(WHOLE, query, signal),
      text: onDemand((signal) => this.stopwatch.time("text", () => readText(readers(signal), picture, appearance))),
    };
  }
}

function flawed(flaw: Flaw, topic: Passage["topic"]): Omit<Description, "kind"> {
  const passages = [passage("model", topic, fixedPhrase(FLAW_PHRASES[flaw]))];
  return { passages, regions: [], unsure: flaw === "blank" ? undefined : flaw };
}
