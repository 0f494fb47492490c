import { memoize, range } from "es-toolkit";
import { cells, overlap, type Box } from "../../image/geometry.ts";
import { resample, resize, type Picture } from "../../image/picture.ts";
import { Graph, type Device } from "../../onnx/graph.ts";
import { idleAdapters, switchedOff } from "../../onnx/layers.ts";
import type { Feeds, Runtime, Session } from "../../onnx/runtime.ts";
import type { Safetensors } from "../../onnx/safetensors.ts";
import { floats, ints, row, weightedMean, zeros, type Floats, type Weights } from "../../onnx/tensor.ts";
import { vision, visionConfig, type VisionConfig } from "./vision-graph.ts";

export interface Encoding {
  /** [patches, width], row by row over the picture. */
  patches: Floats;
  /** [64, decoder width], likewise. */
  tokens: Floats;
}

/** The side, in pixels, at which the distilled tower looks at a picture. */
export const GLANCE_SIZE = 256;

export type ImageEncoder = Pick<SmolVlmEncoder, "glance" | "study">;

/** The vision tower. One set of weights gives both a quick glance and a close look. */
export class SmolVlmEncoder {
  private constructor(
    private readonly session: Session,
    private readonly feeds: VisionFeeds,
    private readonly student: Weights,
    private readonly noStudent: Weights,
  ) {}

  static async load(runtime: Runtime, pack: Safetensors, student?: Weights, device?: Device): Promise<SmolVlmEncoder> {
    const graph = new Graph({ pack, device });
    const session = await runtime(graph, vision(graph));
    // WebGPU aborts on empty tensors.
    const off = device === "gpu" ? idleAdapters(graph) : switchedOff(graph);
    return new SmolVlmEncoder(session, new VisionFeeds(pack), student ?? off, off);
  }

  /** For regions and captions. */
  glance(picture: Picture): Promise<Encoding> {
    return this.encode({ ...this.feeds.of(picture, GLANCE_SIZE), ...this.student });
  }

  /** The stock tower at full size, for text and questions. */
  study(picture: Picture): Promise<Encoding> {
    return this.encode({ ...this.feeds.of(picture), ...this.noStudent });
  }

  private async encode(feeds: Feeds): Promise<Encoding> {
    const { patches, tokens } = await this.session.run(feeds);
    return { patches, tokens };
  }
}

/** Lays a picture out as the tower's inputs. */
export class VisionFeeds {
  private readonly config: VisionConfig;
  private readonly layout: (side: number) => Feeds;

  constructor(pack: Safetensors) {
    const { image_size, patch_size, scale_factor: block } = (this.config = visionConfig(pack));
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
    const side = size / patch;
    const { data } = resize(picture, size, size);
    const pixels = zeros(side * side, 3 * patch * patch);
    for (let y = 0; y < size; y++) {
      for (let x = 0; x < size; x++) {
        const start = (Math.floor(y / patch) * side + Math.floor(x / patch)) * 3 * patch * patch;
        for (let channel = 0; channel < 3; channel++) {
          const within = (channel * patch + (y % patch)) * patch + (x % patch);
          pixels.data[start + within] = data[(y * size + x) * 4 + channel] / 127.5 - 1;
        }
      }
    }
    return { pixels, ...this.layout(side) };
  }
}

/** Resamples a square grid of vectors. */
export function resizeGrid({ data, dims: [count, width] }: Floats, side: number): Floats {
  const from = Math.sqrt(count);
  const rows = floats(resample(data, from, from * width, side), [side, from * width]);
  const grid = zeros(side * side, width);
  for (const y of range(side)) grid.data.set(resample(row(rows, y), from, width, side), y * side * width);
  return grid;
}

/** The mean of a square grid's vectors under a box. */
export function pool(grid: Floats, box: Box): Float32Array {
  const weights = cells(Math.sqrt(grid.dims[0])).map((cell) => overlap(cell, box));
  const vectors = weights.map((_, index) => row(grid, index));
  return weights.some(Boolean) ? weightedMean(vectors, weights) : weightedMean(vectors);
}
