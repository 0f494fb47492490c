/** How things look, for telling whether a new picture shows what the user taught. */
import { fromView } from "../../image/framing.ts";
import { area, cells, enclose, overlap, WHOLE, type Box } from "../../image/geometry.ts";
import { resize } from "../../image/picture.ts";
import { pool } from "../../models/base/grid.ts";
import { row, unit, weightedMean, type Floats } from "../../onnx/tensor.ts";
import type { Analysis } from "../../pipeline/analysis/analysis.ts";
import type { Region } from "../../pipeline/regions/region.ts";

export interface VisualFeatures {
  /** Pooled patch features, standardised and of unit length. */
  shape: Float32Array;
  /** Square roots of a colour histogram, so that a dot product compares two. */
  colours: Float32Array;
}

/** The mean and spread of pooled patch features over the training photos. */
export type Norms = Record<"mean" | "spread", Floats>;

const standardised = (features: Float32Array, { mean, spread }: Norms): Float32Array =>
  unit(features.map((value, index) => (value - mean.data[index]) / spread.data[index]));

/** The higher, the more only the hottest patches count. */
const HEAT_POWER = 8;

export function visualFeaturesOf(
  analysis: Analysis,
  { box, heat }: Pick<Region, "box" | "heat">,
  norms: Norms,
): VisualFeatures {
  // A box holds background too. The thing itself is where the detector saw most of it, or else in the middle.
  const core = !area(box) ? WHOLE : heat ? box : fromView([0.2, 0.2, 0.8, 0.8], box);
  const inside = cells(Math.sqrt(analysis.patches.dims[0])).flatMap((cell, patch) => {
    const weight = overlap(cell, core) * (heat?.[patch] ?? 1) ** HEAT_POWER;
    return weight ? { weight, pixels: resize(analysis.picture, 4, 4, fromView(cell, analysis.view)).data } : [];
  });
  const colours = weightedMean(
    inside.map(({ pixels }) => histogram(pixels)),
    inside.map(({ weight }) => weight),
  );
  return { shape: standardised(pool(analysis.patches, box), norms), colours: unit(colours.map(Math.sqrt)) };
}

const HUES = 6;

/** Dark, mid and light greys, then hues. A pixel counts towards its hue as far as it is vivid, and else as grey. */
function histogram(pixels: Uint8ClampedArray): Float32Array {
  const bins = new Float32Array(3 + HUES);
  for (let at = 0; at < pixels.length; at += 4) {
    const [red, green, blue] = pixels.subarray(at, at + 3);
    const value = Math.max(red, green, blue);
    const vivid = Math.min(1, Math.max(0, (value - Math.min(red, green, blue) - 20) / 50));
    // Red to yellow share a bin, since the light moves ginger fur across all of it.
    const hue = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) / (2 * Math.PI) + 1.01;
    bins[3 + (Math.floor(hue * HUES) % HUES)] += vivid;
    bins[value < 70 ? 0 : value < 170 ? 1 : 2] += 1 - vivid;
  }
  return bins;
}

/** The box around the patches most like `shape`, for things that the detector does not know. */
export function bestMatch({ patches }: Analysis, shape: Float32Array, { mean, spread }: Norms): Box {
  const grid = cells(Math.sqrt(patches.dims[0]));
  const scores = grid.map((_, patch) =>
    row(patches, patch).reduce((total, value, i) => total + ((value - mean.data[i]) / spread.data[i]) * shape[i], 0),
  );
  const best = Math.max(...scores);
  return enclose(grid.filter((_, patch) => scores[patch] >= best - 0.3 * Math.abs(best)));
}
