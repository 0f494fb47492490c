import type { Box } from "../../image/geometry.ts";
import type { Picture } from "../../image/picture.ts";
import type { Floats } from "../../onnx/tensor.ts";
import type { Parts } from "../../shared/description.ts";
import type { Remember } from "../../shared/memory.ts";
import type { Appearance } from "./appearance.ts";
import type { Scene } from "../caption/captioner.ts";
import type { LabelScores } from "../regions/label-scores.ts";
import type { Guess } from "../regions/name.ts";
import type { Reading, ReadOptions, TextBlock } from "../text/reading.ts";

/** Everything that is known of a picture, whatever the level. Boxes are relative to `view`. */
export interface Analysis extends Scene {
  picture: Picture;
  /** The part that was encoded: not all of a very long picture, and not the band that holds a meme's words. */
  view: Box;
  patches: Floats;
  scores: LabelScores;
  /** SigLIP's embedding of each box, and the labels' scores for it, which cost next to nothing. */
  embed(boxes: Box[]): Promise<{ embeddings: Floats; scores: LabelScores }>;
  appearance: Appearance;
  guess?: Guess;
  /** A chart's title, if it has one. */
  title(options?: ReadOptions): Promise<string>;
  /** The words that OCR alone is sure of, each with its box. It is much quicker than `text`. */
  print(options?: ReadOptions): Promise<TextBlock[]>;
  /** These two take the slow, full resolution. Each is worked out when first needed. */
  fullImage(signal?: AbortSignal, part?: Box): Promise<Floats>;
  text(options?: ReadOptions): Promise<Reading>;
  remember: Remember;
  /** Puts in the words that the user taught. */
  inUsersWords?(parts: Parts): Parts;
}
