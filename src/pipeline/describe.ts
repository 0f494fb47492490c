/** The whole pipeline: analyse a picture once, then describe it, say more, or answer questions. */
import { once } from "es-toolkit";
import { Lexicon } from "../english/lexicon.ts";
import { fixedPhrase, type PhraseKey } from "../english/phrases.ts";
import { vocabularyOf, type Vocabulary } from "../english/vocabulary.ts";
import { crop, padded, viewOf } from "../image/framing.ts";
import { WHOLE, type Box } from "../image/geometry.ts";
import type { Picture } from "../image/picture.ts";
import { parseJson, weightsOf, type ModelFiles } from "../models/base/files.ts";
import { generate, type Completion, type Query } from "../models/base/generate.ts";
import type { LoadOptions, VisionLanguageModel } from "../models/base/vision-language.ts";
import { CAPTIONER } from "../models/captioner.ts";
import { SiglipImageEncoder } from "../models/siglip/image-encoder.ts";
import { Graph } from "../onnx/graph.ts";
import type { Runtime, Session } from "../onnx/runtime.ts";
import type { Floats } from "../onnx/tensor.ts";
import { throwIfCancelled } from "../shared/cancellation.ts";
import {
  passage,
  type Description,
  type JobOptions,
  type Passage,
  type Style,
  type Told,
} from "../shared/description.ts";
import { onDemand, type Analysis } from "./analysis.ts";
import { appearanceInputs, appearanceNetwork, classifyAppearance, type Appearance, type Flaw } from "./appearance.ts";
import { assemble, withNotes, withReading, withTitle } from "./assemble.ts";
import { Captioner } from "./caption/captioner.ts";
import { layoutOf } from "./caption/layout.ts";
import { answer } from "./questions.ts";
import { withChances } from "./regions/calibration.ts";
import { furtherRegions } from "./regions/choose.ts";
import { LabelScorer, WINDOWS } from "./regions/label-scores.ts";
import { Planner } from "./regions/planner.ts";
import { Stopwatch } from "./stopwatch.ts";
import { loadOcr } from "./text/ocr.ts";
import { PictureReader } from "./text/reader.ts";
import type { ReadOptions } from "./text/reading.ts";
import { captionOfPicture, type Parts } from "./wording.ts";

const FLAW_PHRASES: Record<Flaw, PhraseKey> = { blank: "flawBlank", dark: "flawDark", blurred: "flawBlurred" };
const REGIONS_PER_MORE = 4;

interface Namer {
  encoder: SiglipImageEncoder;
  scorer: LabelScorer;
}

export class Describer {
  readonly stopwatch = new Stopwatch();
  private readonly ocrEngine = once(() => loadOcr(this.files));

  private constructor(
    readonly model: VisionLanguageModel,
    readonly planner: Planner,
    readonly lexicon: Lexicon,
    readonly vocabulary: Vocabulary,
    readonly captioner: Captioner,
    private readonly namer: Namer,
    private readonly appearance: Session,
    private readonly files: ModelFiles,
  ) {}

  static async load(runtime: Runtime, files: ModelFiles, options?: LoadOptions): Promise<Describer> {
    const model = await CAPTIONER.load(runtime, files, options);
    const lexicon = new Lexicon(parseJson(await files("lexicon.json")));
    const planner = await Planner.load(runtime, files, lexicon, model);
    const vocabulary = vocabularyOf(parseJson(await files("vocabulary.json")));
    const captioner = new Captioner(model, planner, lexicon, vocabulary);
    const namer = {
      encoder: await SiglipImageEncoder.load(runtime, files),
      scorer: await LabelScorer.load(runtime, files, lexicon),
    };
    const graph = new Graph({ frozen: await weightsOf(files, "appearance.safetensors") });
    const appearance = await runtime(graph, appearanceNetwork(graph, model.spec.sizes));
    return new Describer(model, planner, lexicon, vocabulary, captioner, namer, appearance, files);
  }

  async analyse(picture: Picture): Promise<Analysis> {
    const { time } = this.stopwatch;
    const view = viewOf(picture);
    const seen = crop(picture, view);
    const { patches, tokens } = await time("vision", () => this.model.encode(seen, "low"));
    const embeddings = await time("names", () => this.namer.encoder.embed(seen, WINDOWS));
    const scores = await time("names", () => this.namer.scorer.score(embeddings));
    const appearance = await time("appearance", async () =>
      classifyAppearance(await this.appearance.run(appearanceInputs(patches, embeddings, scores)), scores, picture),
    );
    const options = { depicts: appearance.depicts, hasText: appearance.text === "likely" };
    const detections = await time("regions", () => this.planner.detect({ patches, tokens }, scores, options));
    const regions = await this.planner.rank(detections.regions);
    const presence = withChances(detections.presence, new Map([["child", appearance.child]]));
    const slow = this.atFullResolution(picture, appearance);
    return {
      picture,
      view,
      patches,
      image: tokens,
      scores,
      regions,
      presence,
      guess: detections.guess,
      appearance,
      ...slow,
    };
  }

  /** Where there may be text to read, the caption comes first as a partial result. */
  async describe(analysis: Analysis, style: Style, { signal, onPartial }: JobOptions = {}): Promise<Description> {
    const caption = await this.stopwatch.time("caption", () => this.caption(analysis, style.detail));
    const description = assemble(withNotes(caption, analysis), analysis, style);
    if (analysis.appearance.text !== "none") onPartial?.(description);
    const options = { signal, languages: style.languages };
    const reading = await analysis.text(options);
    return withReading(withTitle(description, await analysis.title(options)), reading);
  }

  /** Regions that are not told yet, and after those where things are. It has no passage when nothing is left. */
  async more(analysis: Analysis, told: Told, style: Style): Promise<Description> {
    const { kind, depicts, flaw } = analysis.appearance;
    if (!depicts || flaw || told.some(({ topic }) => topic === "layout")) {
      return { kind, passages: [], regions: [] };
    }
    const ids = told.flatMap(({ regionIds }) => regionIds);
    const list = await this.captioner.list(
      analysis,
      furtherRegions(analysis.regions, ids, this.lexicon).slice(0, REGIONS_PER_MORE),
    );
    if (list.passages.length) return assemble(list, analysis, style);
    const said = analysis.regions.filter(({ id }) => ids.includes(id));
    return { kind, passages: layoutOf(said, this.lexicon), regions: [] };
  }

  async ask(analysis: Analysis, question: string, { signal }: JobOptions & ReadOptions = {}): Promise<Description> {
    const { kind, flaw } = analysis.appearance;
    if (flaw) return { kind, ...flawed(flaw, "answer") };
    const { tokenizer } = this.model;
    const ask = (query: Query): Promise<Completion> => analysis.ask(query, signal);
    const result = await answer(question, { ask, tokenizer, lexicon: this.lexicon, presence: analysis.presence });
    const [text, unsure] = "text" in result ? [result.text] : [fixedPhrase("answerUnsure"), result.unsure];
    return { kind, passages: [passage("model", "answer", text)], regions: [], unsure };
  }

  private async caption(analysis: Analysis, detail: number): Promise<Parts> {
    const { flaw } = analysis.appearance;
    return flaw ? flawed(flaw, "caption") : captionOfPicture(analysis, detail, this.captioner, this.lexicon);
  }

  private atFullResolution(
    picture: Picture,
    appearance: Appearance,
  ): Pick<Analysis, "ask" | "print" | "text" | "title"> {
    const encode = async (part: Box, signal?: AbortSignal): Promise<Floats> => {
      await throwIfCancelled(signal);
      return (await this.model.encode(padded(crop(picture, part)), "full")).tokens;
    };
    const whole = onDemand((signal) => encode(WHOLE, signal));
    const ask = async (part: Box, query: Query, signal?: AbortSignal): Promise<Completion> =>
      generate(this.model, await (part === WHOLE ? whole(signal) : encode(part, signal)), query, signal);
    const reader = new PictureReader(this.ocrEngine, ask, picture, appearance);
    return {
      title: async (options) => (appearance.kind === "chart" && !appearance.flaw ? reader.title(options) : ""),
      ask: (query, signal) => ask(WHOLE, query, signal),
      print: (options) => reader.print(options),
      text: (options) => this.stopwatch.time("text", () => reader.text(options)),
    };
  }
}

function flawed(flaw: Flaw, topic: Passage["topic"]): Parts {
  const passages = [passage("model", topic, fixedPhrase(FLAW_PHRASES[flaw]))];
  return { passages, regions: [], unsure: flaw === "blank" ? undefined : flaw };
}
