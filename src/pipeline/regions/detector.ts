/** Stage 1. A head on the captioner's patches finds things, and SigLIP checks them and names what it does not know. */
import type { Lexicon } from "../../english/lexicon.ts";
import { weightsOf, type ModelFiles } from "../../models/base/files.ts";
import type { Encoding } from "../../models/base/vision-language.ts";
import { CAPTIONER } from "../../models/captioner.ts";
import { Graph } from "../../onnx/graph.ts";
import type { Runtime, Session } from "../../onnx/runtime.ts";
import { Calibration } from "./calibration.ts";
import { detect, detectorHead, type Detections } from "./detect.ts";
import { WINDOWS, type LabelScores } from "./label-scores.ts";
import { named } from "./name.ts";

export interface DetectOptions {
  /**
   * What SigLIP may name. It reads, and would name whatever a picture's words speak of. So with text in a picture it
   * names only the whole, and in a picture made of text nothing.
   */
  names: "all" | "subject" | "none";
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
    options: DetectOptions = { names: "all" },
  ): Promise<Detections> {
    const { calibration, lexicon } = this;
    const head = await this.head.run({ patches });
    const presence = calibration.presence(head, scores, lexicon);
    const detections = { regions: detect(head, presence, tokens, lexicon), presence };
    if (options.names === "none") return detections;
    return named(detections, { scores, calibration, lexicon, tokens }, options.names === "all" ? WINDOWS.length : 1);
  }
}

export async function loadDetectorHead(runtime: Runtime, files: ModelFiles, lexicon: Lexicon): Promise<Session> {
  const graph = new Graph({ frozen: await weightsOf(files, "regions.safetensors") });
  return runtime(graph, detectorHead(graph, CAPTIONER.spec.sizes, lexicon));
}
