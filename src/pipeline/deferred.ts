/** The slow parts of an analysis: full resolution, and reading. Each is worked out when first needed. */
import { crop, padded } from "../image/framing.ts";
import { WHOLE } from "../image/geometry.ts";
import type { Picture } from "../image/picture.ts";
import { generate } from "../models/base/generate.ts";
import type { Resolution } from "../models/base/parts.ts";
import type { VisionLanguageModel } from "../models/base/vision-language.ts";
import type { Floats } from "../onnx/tensor.ts";
import { throwIfCancelled } from "../shared/cancellation.ts";
import { memory } from "../shared/memory.ts";
import type { Analysis } from "./analysis/analysis.ts";
import type { Appearance } from "./analysis/appearance.ts";
import type { Stopwatch } from "./stopwatch.ts";
import type { Ask } from "./text/lettering.ts";
import type { Ocr } from "./text/ocr.ts";
import { PictureReader } from "./text/reader.ts";

/** `glanced` is the tokens of the whole picture at low resolution, where the analysis has them. */
export function deferred(
  picture: Picture,
  appearance: Appearance,
  glanced: Floats | undefined,
  { model, ocr, time }: { model: VisionLanguageModel; ocr: Ocr; time: Stopwatch["time"] },
): Pick<Analysis, "fullImage" | "print" | "text" | "title" | "remember"> {
  const encode = async (seen: Picture, resolution: Resolution, signal?: AbortSignal): Promise<Floats> => {
    await throwIfCancelled(signal);
    return (await model.encode(padded(seen), resolution)).tokens;
  };
  const remember = memory();
  const fullImage: Analysis["fullImage"] = (signal, part = WHOLE) =>
    remember(`image ${part}`, () => encode(crop(picture, part), "full", signal));
  const tokensOf = async (about: Resolution | Picture, signal?: AbortSignal): Promise<Floats> => {
    if (about === "full") return fullImage(signal);
    if (about !== "low") return encode(about, "full", signal);
    return glanced && padded(picture) === picture ? glanced : encode(picture, "low", signal);
  };
  const ask: Ask = async (query, about, signal) => generate(model, await tokensOf(about, signal), query, signal);
  const reader = new PictureReader(ocr, ask, picture, appearance);
  return {
    title: async (options) => (appearance.kind === "chart" && !appearance.flaw ? reader.title(options) : ""),
    fullImage,
    remember,
    print: (options) => reader.print(options),
    text: (options) => time("text", () => reader.text(options)),
  };
}
