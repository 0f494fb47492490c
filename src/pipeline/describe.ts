/** The whole pipeline: analyse a picture once, then describe it, say more, or answer questions. */
import { Lexicon } from "../english/lexicon.ts";
import { fixedPhrase, type PhraseKey } from "../english/phrases.ts";
import { completed, withoutCourtesy } from "../english/questions.ts";
import { vocabularyOf, type Vocabulary } from "../english/vocabulary.ts";
import { besideBand } from "../image/caption-band.ts";
import { crop, viewOf } from "../image/framing.ts";
import { WHOLE, type Box } from "../image/geometry.ts";
import type { Picture } from "../image/picture.ts";
import { parseJson, weightsOf, type ModelFiles } from "../models/base/files.ts";
import { mergedTokens } from "../models/base/merge-tokens.ts";
import type { Encoding, LoadOptions, VisionLanguageModel } from "../models/base/vision-language.ts";
import { CAPTIONER } from "../models/captioner.ts";
import { SiglipImageEncoder } from "../models/siglip/image-encoder.ts";
import { Graph } from "../onnx/graph.ts";
import type { Runtime, Session } from "../onnx/runtime.ts";
import { throwIfCancelled } from "../shared/cancellation.ts";
import {
  passage,
  type Answered,
  type Description,
  type Exchange,
  type JobOptions,
  type Parts,
  type Passage,
  type Style,
  type Told,
} from "../shared/description.ts";
import { DEFAULT_DETAIL, MAX_QUESTION_LENGTH } from "../shared/limits.ts";
import type { Analysis } from "./analysis/analysis.ts";
import { appearanceInputs, appearanceNetwork, classifyAppearance, type Flaw } from "./analysis/appearance.ts";
import { Look } from "./analysis/look.ts";
import { withoutDenied } from "./analysis/veto.ts";
import { assemble, withNotes, withReading, withTitle } from "./assemble.ts";
import { Captioner } from "./caption/captioner.ts";
import { deferred } from "./deferred.ts";
import type { Context } from "./more/step.ts";
import { stepsFor } from "./more/steps.ts";
import { reply } from "./questions/reply.ts";
import { withChances } from "./regions/calibration.ts";
import { LabelScorer, WINDOWS } from "./regions/label-scores.ts";
import { Planner } from "./regions/planner.ts";
import { Stopwatch } from "./stopwatch.ts";
import { Ocr } from "./text/ocr.ts";
import type { ReadOptions } from "./text/reading.ts";
import { captionOfPicture } from "./wording.ts";

const FLAW_PHRASES: Record<Flaw, PhraseKey> = { blank: "flawBlank", dark: "flawDark", blurred: "flawBlurred" };

interface Namer {
  encoder: SiglipImageEncoder;
  scorer: LabelScorer;
}

export class Describer {
  readonly stopwatch = new Stopwatch();
  private readonly ocr = new Ocr((name) => this.files(name));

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
      encoder: await SiglipImageEncoder.load(runtime, files, options?.accelerate),
      scorer: await LabelScorer.load(runtime, files, lexicon),
    };
    const graph = new Graph({ frozen: await weightsOf(files, "appearance.safetensors") });
    const appearance = await runtime(graph, appearanceNetwork(graph, model.spec.sizes));
    return new Describer(model, planner, lexicon, vocabulary, captioner, namer, appearance, files);
  }

  async analyse(picture: Picture): Promise<Analysis> {
    const { time } = this.stopwatch;
    const whole = await this.glance(picture, viewOf(picture));
    // Both models read, and would take a meme's scene from its words. Where those stand apart, they are left out.
    const { kind, text } = whole.appearance;
    const mayBeMeme = text === "likely" && whole.view === WHOLE && kind !== "screenshot" && kind !== "chart";
    const inset = mayBeMeme ? besideBand(picture) : undefined;
    const part = inset && (await this.glance(picture, inset));
    const { view, patches, tokens, scores, embed, appearance } =
      part?.appearance.depicts && !part.appearance.flaw ? part : whole;
    const options = { depicts: appearance.depicts, hasText: appearance.text === "likely" };
    const detections = await time("regions", () => this.planner.detect({ patches, tokens }, scores, options));
    const found = {
      regions: await this.planner.rank(detections.regions),
      presence: withChances(detections.presence, new Map([["child", appearance.child]])),
      guess: detections.guess,
    };
    const findings = await time("caption", async () =>
      appearance.flaw ? found : withoutDenied(found, new Look(this.model, mergedTokens(tokens)), this.lexicon),
    );
    const glanced = whole.view === WHOLE ? whole.tokens : undefined;
    return {
      picture,
      view,
      patches,
      image: tokens,
      scores,
      embed,
      ...findings,
      appearance: { ...appearance, text },
      ...deferred(picture, { ...appearance, text }, glanced, { model: this.model, ocr: this.ocr, time }),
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

  /** The next part of the long description, after those in `told`. It has no passage when nothing is left. */
  async more(analysis: Analysis, told: Told, style: Style, { signal }: JobOptions = {}): Promise<Description> {
    const context = this.contextOf(analysis, told, { signal, languages: style.languages });
    const last = Math.max(-1, ...told.map(({ step = -1 }) => step));
    for (const [step, run] of (await stepsFor(context)).entries()) {
      if (step <= last) continue;
      const result = await run(context);
      const { passages, regions } = Array.isArray(result) ? { passages: result, regions: [] } : result;
      if (passages.length)
        return assemble({ passages: passages.map((item) => ({ ...item, step })), regions }, analysis, style);
    }
    return { kind: analysis.appearance.kind, passages: [], regions: [] };
  }

  /** The whole long description, for a reader who has heard `told`. */
  async allOfMore(analysis: Analysis, told: Told, style: Style, options?: JobOptions): Promise<Passage[]> {
    const { passages } = await this.more(analysis, told, style, options);
    return passages.length
      ? [...passages, ...(await this.allOfMore(analysis, [...told, ...passages], style, options))]
      : [];
  }

  /** `earlier` is the question before, which this one may refer to. */
  async ask(
    analysis: Analysis,
    asked: string,
    style: Style,
    { signal, earlier }: JobOptions & { earlier?: Exchange } = {},
  ): Promise<Answered> {
    const { flaw } = analysis.appearance;
    const question = completed(withoutCourtesy(asked), earlier?.question ?? "");
    const context = this.contextOf(analysis, [], { signal, languages: style.languages });
    const describe = async (): Promise<Passage[]> => {
      const { passages } = await this.caption(analysis, style.detail);
      return [...passages, ...(await this.allOfMore(analysis, passages, style, { signal }))];
    };
    const parts = flaw ? flawed(flaw, "answer") : await reply(context, question, describe, earlier);
    // A long description would cost the next question more time than it helps.
    return {
      ...assemble(parts, analysis, style),
      exchange: { question, answer: parts.passages[0].text.slice(0, MAX_QUESTION_LENGTH) },
    };
  }

  /** Both towers' look at a part of a picture. */
  private async glance(
    picture: Picture,
    view: Box,
  ): Promise<Encoding & Pick<Analysis, "view" | "scores" | "embed" | "appearance">> {
    const { time } = this.stopwatch;
    const seen = crop(picture, view);
    const { patches, tokens } = await time("vision", () => this.model.encode(seen, "low"));
    const entries = await time("names", () => this.namer.encoder.encode(seen));
    const embed: Analysis["embed"] = async (boxes) => {
      const embeddings = await this.namer.encoder.pool(entries, boxes);
      return { embeddings, scores: await this.namer.scorer.score(embeddings) };
    };
    const { embeddings, scores } = await time("names", () => embed(WINDOWS));
    const appearance = await time("appearance", async () =>
      classifyAppearance(await this.appearance.run(appearanceInputs(patches, embeddings, scores)), scores, picture),
    );
    return { view, patches, tokens, scores, embed, appearance };
  }

  private contextOf(analysis: Analysis, told: Told, options: ReadOptions): Context {
    const { model, lexicon, captioner } = this;
    const { signal } = options;
    return {
      analysis,
      told,
      options,
      lexicon,
      captioner,
      caption: (part) => this.caption(part, DEFAULT_DETAIL),
      glance: ({ image }) => new Look(model, image, signal),
      look: async () => new Look(model, await analysis.fullImage(signal), signal),
      lookAtView: async () => new Look(model, await analysis.fullImage(signal, analysis.view), signal),
      lookAt: async (picture) => new Look(model, (await model.encode(picture, "full")).tokens, signal),
      closeUp: (part) => throwIfCancelled(signal).then(() => this.analyse(crop(analysis.picture, part))),
    };
  }

  private async caption(analysis: Analysis, detail: number): Promise<Parts> {
    const { flaw } = analysis.appearance;
    return flaw ? flawed(flaw, "caption") : captionOfPicture(analysis, detail, this.captioner, this.lexicon);
  }
}

function flawed(flaw: Flaw, topic: Passage["topic"]): Parts {
  const passages = [passage("model", topic, fixedPhrase(FLAW_PHRASES[flaw]))];
  return { passages, regions: [], unsure: flaw === "blank" ? undefined : flaw };
}
