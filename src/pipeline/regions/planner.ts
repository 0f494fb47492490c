/** Stages 1 to 4: from a picture's encoding to the regions to mention, in order. */
import type { Lexicon } from "../../english/lexicon.ts";
import { weightsOf, type ModelFiles } from "../../models/base/files.ts";
import type { Encoding, ModelSizes, Tokenizer, VisionLanguageModel } from "../../models/base/vision-language.ts";
import { Graph, type Value } from "../../onnx/graph.ts";
import type { Runtime, Session } from "../../onnx/runtime.ts";
import { counted, countingNetwork } from "./count.ts";
import { detect, detector, type Detections } from "./detect.ts";
import { group, groupingNetwork } from "./group.ts";
import { orderByNetwork, orderByRules, sinkhornNetwork } from "./order.ts";
import type { Region } from "./region.ts";
import { rank, selectionNetwork, type RankedRegion } from "./select.ts";

export interface Strategy {
  grouping: boolean;
  ordering: "learned" | "rules";
}

/** Chosen by the ablation in docs/evaluation.md. */
const DEFAULT_STRATEGY: Strategy = { grouping: true, ordering: "learned" };

export class Planner {
  private constructor(
    private readonly networks: Record<"detector" | "counting" | "grouping" | "selection" | "ordering", Session>,
    private readonly lexicon: Lexicon,
    private readonly tokenizer: Tokenizer,
  ) {}

  static async load(
    runtime: Runtime,
    files: ModelFiles,
    lexicon: Lexicon,
    model: VisionLanguageModel,
  ): Promise<Planner> {
    const frozen = {
      ...(await weightsOf(files, "regions.safetensors")),
      ...(await weightsOf(files, "planner.safetensors")),
    };
    const load = (network: (graph: Graph, sizes: ModelSizes) => Record<string, Value>): Promise<Session> => {
      const graph = new Graph({ frozen });
      return runtime(graph, network(graph, model.spec.sizes));
    };
    const networks = {
      detector: await load((graph, sizes) => detector(graph, sizes, lexicon)),
      counting: await load(countingNetwork),
      grouping: await load(groupingNetwork),
      selection: await load(selectionNetwork),
      ordering: await load(sinkhornNetwork),
    };
    return new Planner(networks, lexicon, model.tokenizer);
  }

  async detect({ patches, tokens }: Encoding): Promise<Detections> {
    const { regions, presence } = detect(await this.networks.detector.run({ patches }), tokens, this.lexicon);
    return { regions: await counted(this.networks.counting, regions, patches), presence };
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
