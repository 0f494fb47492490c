/** Stages 1 to 4: from a picture's encoding to the regions to mention, in order. */
import type { Lexicon } from "../../english/lexicon.ts";
import { weightsOf, type ModelFiles } from "../../models/base/files.ts";
import type { Encoding, ModelSizes, Tokenizer, VisionLanguageModel } from "../../models/base/vision-language.ts";
import { Graph, type Value } from "../../onnx/graph.ts";
import type { Runtime, Session } from "../../onnx/runtime.ts";
import { counted, countingNetwork } from "./count.ts";
import type { Detections } from "./detect.ts";
import { Detector, type DetectOptions } from "./detector.ts";
import { group, groupingNetwork } from "./group.ts";
import type { LabelScores } from "./label-scores.ts";
import { orderByNetwork, orderByRules, sinkhornNetwork } from "./order.ts";
import type { Region } from "./region.ts";
import { rank, selectionNetwork, type RankedRegion } from "./select.ts";

export interface Strategy {
  grouping: boolean;
  ordering: "learned" | "rules";
}

/** docs/evaluation.md has the reasons. */
const DEFAULT_STRATEGY: Strategy = { grouping: true, ordering: "learned" };

export class Planner {
  private constructor(
    private readonly networks: Record<"counting" | "grouping" | "selection" | "ordering", Session>,
    private readonly detector: Detector,
    private readonly tokenizer: Tokenizer,
  ) {}

  static async load(
    runtime: Runtime,
    files: ModelFiles,
    lexicon: Lexicon,
    model: VisionLanguageModel,
  ): Promise<Planner> {
    const frozen = await weightsOf(files, "planner.safetensors");
    const load = (network: (graph: Graph, sizes: ModelSizes) => Record<string, Value>): Promise<Session> => {
      const graph = new Graph({ frozen });
      return runtime(graph, network(graph, model.spec.sizes));
    };
    const networks = {
      counting: await load(countingNetwork),
      grouping: await load(groupingNetwork),
      selection: await load(selectionNetwork),
      ordering: await load(sinkhornNetwork),
    };
    return new Planner(networks, await Detector.load(runtime, files, lexicon), model.tokenizer);
  }

  async detect(encoding: Encoding, scores: LabelScores, options?: DetectOptions): Promise<Detections> {
    const detections = await this.detector.detect(encoding, scores, options);
    return { ...detections, regions: await counted(this.networks.counting, detections.regions, encoding.patches) };
  }

  async rank(regions: Region[], { grouping } = DEFAULT_STRATEGY): Promise<RankedRegion[]> {
    const candidates = grouping ? await group(this.networks.grouping, regions) : regions;
    return rank(this.networks.selection, candidates, this.tokenizer);
  }

  async order<Item extends Region>(regions: Item[], { ordering } = DEFAULT_STRATEGY): Promise<Item[]> {
    return ordering === "rules"
      ? orderByRules(regions)
      : orderByNetwork(this.networks.ordering, regions, this.tokenizer);
  }
}
