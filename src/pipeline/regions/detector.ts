/** Stage 1. A head on the captioner's patches finds things, and SigLIP checks them and names what it does not know. */
import type { Lexicon } from "../../english/lexicon.ts";
import { weightsOf, type ModelFiles } from "../../models/base/files.ts";
import type { Encoding } from "../../models/base/vision-language.ts";
import { CAPTIONER } from "../../models/captioner.ts";
import { Graph } from "../../onnx/graph.ts";
import type { Runtime, Session } from "../../onnx/runtime.ts";
import { Calibration } from "./calibration.ts";
import { detect, detectorHead, type Detections } from "./detect.ts";
import type { LabelScores } from "./label-scores.ts";
import { named } from "./name.ts";

export interface DetectOptions {
  /** False for a picture made of words, panels or graphs, in which SigLIP names nothing. */
  depicts: boolean;
  hasText: boolean;
}

export class Detector {
  private constructor(
    private readonly head: Session,
    private readonly calibration: Calibration,
    private readonly lexicon: Lexicon,
  ) {}

  static async load(runtime: Runtime, files: ModelFiles, lexicon: Lexicon): Promise<Detector> {
    const calibration = new Calibration(await weightsOf(files, "calibration.safetensors"));
    return new Detector(await loadDetectorHead(runtime, files, lexicon), calibration, lexicon);
  }

  async detect(
    { patches, tokens }: Encoding,
    scores: LabelScores,
    { depicts, hasText }: DetectOptions = { depicts: true, hasText: false },
  ): Promise<Detections> {
    const { calibration, lexicon } = this;
    const head = await this.head.run({ patches });
    const presence = calibration.presence(head, scores, lexicon);
    const detections = { regions: detect(head, presence, tokens, lexicon), presence };
    return depicts ? named(detections, { scores, calibration, lexicon, tokens }, hasText) : detections;
  }
}

export async function loadDetectorHead(runtime: Runtime, files: ModelFiles, lexicon: Lexicon): Promise<Session> {
  const graph = new Graph({ frozen: await weightsOf(files, "regions.safetensors") });
  return runtime(graph, detectorHead(graph, CAPTIONER.spec.sizes, lexicon));
}
