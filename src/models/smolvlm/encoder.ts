import { memoize, range } from "es-toolkit";
import type { Picture } from "../../image/picture.ts";
import { Graph, type Device } from "../../onnx/graph.ts";
import { rankZeroLoras, zeroParameters } from "../../onnx/layers.ts";
import type { Feeds, Runtime, Session } from "../../onnx/runtime.ts";
import type { Safetensors } from "../../onnx/safetensors.ts";
import { ints, type Weights } from "../../onnx/tensor.ts";
import { packFor, type ModelFiles } from "../base/files.ts";
import { resizeGrid } from "../base/grid.ts";
import type { Resolution } from "../base/parts.ts";
import type { Encoding, ImageEncoder } from "../base/vision-language.ts";
import { configOf, patchesOf } from "../siglip/tower.ts";
import { LOW_RESOLUTION } from "./spec.ts";
import { vision, type VisionConfig } from "./vision-graph.ts";

/** The vision tower. One set of weights serves both resolutions, with the student LoRA on or off. */
export class SmolVlmEncoder implements ImageEncoder {
  private constructor(
    private readonly session: Session,
    private readonly feeds: VisionFeeds,
    private readonly student: Weights,
    private readonly noStudent: Weights,
  ) {}

  static async load(runtime: Runtime, files: ModelFiles, student?: Weights, device?: Device): Promise<SmolVlmEncoder> {
    const pack = await packFor(files, "vision.int8", device);
    const graph = new Graph({ pack, device });
    const session = await runtime(graph, vision(graph));
    // WebGPU aborts on empty tensors.
    const off = device === "gpu" ? zeroParameters(graph) : rankZeroLoras(graph);
    return new SmolVlmEncoder(session, new VisionFeeds(pack), student ?? off, off);
  }

  async encode(picture: Picture, resolution: Resolution): Promise<Encoding> {
    const feeds =
      resolution === "low"
        ? { ...this.feeds.of(picture, LOW_RESOLUTION), ...this.student }
        : { ...this.feeds.of(picture), ...this.noStudent };
    const { patches, tokens } = await this.session.run(feeds);
    return { patches, tokens };
  }
}

/** Lays a picture out as the tower's inputs. */
export class VisionFeeds {
  private readonly config: VisionConfig;
  private readonly layout: (side: number) => Feeds;

  constructor(pack: Safetensors) {
    const { image_size, patch_size, scale_factor: block } = (this.config = configOf<VisionConfig>(pack));
    const places = pack.floats("places");
    const fullSide = image_size / patch_size;
    this.layout = memoize((side: number) => {
      // Each token takes a block of the full grid; a smaller grid repeats its patches to fill it.
      const nearest = (index: number): number => Math.floor(((index + 0.5) * side) / fullSide);
      const starts = range(0, fullSide, block);
      const blockAt = (top: number, left: number): number[] =>
        range(top, top + block).flatMap((y) => range(left, left + block).map((x) => nearest(y) * side + nearest(x)));
      const shuffle = starts.flatMap((top) => starts.flatMap((left) => blockAt(top, left)));
      return { places: resizeGrid(places, side), shuffle: ints(shuffle) };
    });
  }

  of(picture: Picture, size = this.config.image_size): Feeds {
    const patch = this.config.patch_size;
    return { pixels: patchesOf(picture, size, patch), ...this.layout(size / patch) };
  }
}
