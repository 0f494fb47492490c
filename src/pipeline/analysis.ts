import type { Box } from "../image/geometry.ts";
import type { Picture } from "../image/picture.ts";
import type { Completion, Query } from "../models/base/generate.ts";
import type { Floats } from "../onnx/tensor.ts";
import type { Appearance } from "./appearance.ts";
import type { Scene } from "./caption/captioner.ts";
import type { LabelScores } from "./regions/label-scores.ts";
import type { Guess } from "./regions/name.ts";
import type { Reading, ReadOptions, TextBlock } from "./text/reading.ts";

/** Everything that is known of a picture, whatever the level. Boxes are relative to `view`. */
export interface Analysis extends Scene {
  picture: Picture;
  /** The part that was encoded. */
  view: Box;
  patches: Floats;
  scores: LabelScores;
  appearance: Appearance;
  guess?: Guess;
  /** A chart's title, if it has one. */
  title(options?: ReadOptions): Promise<string>;
  /** The words that OCR alone is sure of, each with its box. It is much quicker than `text`. */
  print(options?: ReadOptions): Promise<TextBlock[]>;
  /** These two take the slow, full resolution. Each is worked out when first needed. */
  ask(query: Query, signal?: AbortSignal): Promise<Completion>;
  text(options?: ReadOptions): Promise<Reading>;
}

/** Keeps only results, so work that was cancelled can be asked for again. */
export function onDemand<Result>(work: (signal?: AbortSignal) => Promise<Result>): typeof work {
  let result: Result | undefined;
  return async (signal) => (result ??= await work(signal));
}
