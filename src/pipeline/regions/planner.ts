/** Stages 1 to 4: from a glance at a picture to the regions to mention, in order. */
import type { Lexicon } from "../../english/lexicon.ts";
import { weightsOf, type ModelFiles } from "../../models/packs.ts";
import type { Encoding } from "../../models/smolvlm/encoder.ts";
import type { Tokenizer } from "../../models/smolvlm/tokenizer.ts";
import { Graph, type Value } from "../../onnx/graph.ts";
import type { Runtime, Session } from "../../onnx/runtime.ts";
import { counted } from "./count.ts";
import { detect, detector, type Detections } from "./detect.ts";
import { group } from "./group.ts";
import { countingNetwork, groupingNetwork, selectionNetwork, sinkhornNetwork } from "./layers.ts";
import { orderByNetwork, orderByRules } from "./order.ts";
import type { Region } from "./region.ts";
import { rank, type RankedRegion } from "./select.ts";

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
    private readonly tokens: Tokenizer,
  ) {}

  static async load(runtime: Runtime, files: ModelFiles, lexicon: Lexicon, tokens: Tokenizer): Promise<Planner> {
    const frozen = {
      ...(await weightsOf(files, "regions.safetensors")),
      ...(await weightsOf(files, "planner.safetensors")),
    };
    const load = (network: (graph: Graph) => Record<string, Value>): Promise<Session> => {
      const graph = new Graph({ frozen });
      return runtime(graph, network(graph));
    };
    const networks = {
      detector: await load((graph) => detector(graph, lexicon)),
      counting: await load(countingNetwork),
      grouping: await load(groupingNetwork),
      selection: await load((graph) => selectionNetwork(graph, tokens.width)),
      ordering: await load((graph) => sinkhornNetwork(graph, tokens.width)),
    };
    return new Planner(networks, lexicon, tokens);
  }

  async detect({ patches, tokens }: Encoding): Promise<Detections> {
    const { regions, presence } = detect(await this.networks.detector.run({ patches }), tokens, this.lexicon);
    return { regions: await counted(this.networks.counting, regions, patches), presence };
  }

  async rank(regions: Region[], { grouping } = DEFAULT_STRATEGY): Promise<RankedRegion[]> {
    const candidates = grouping ? await group(this.networks.grouping, regions) : regions;
    return rank(this.networks.selection, candidates, this.tokens);
  }

  async order<Item extends Region>(regions: Item[], { ordering } = DEFAULT_STRATEGY): Promise<Item[]> {
    return ordering === "rules" ? orderByRules(regions) : orderByNetwork(this.networks.ordering, regions, this.tokens);
  }
}
