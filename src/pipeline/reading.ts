/** Reads the text in a picture. */
import { minBy, range } from "es-toolkit";
import type { Floats } from "../networks/tensor.ts";
import type { Kind } from "./appearance.ts";
import { WHOLE, type Box } from "./geometry.ts";
import type { Language } from "./language.ts";
import { resize, type Picture } from "./picture.ts";
import { askStock } from "./stock.ts";

export const READING = { certainty: 0.6, photoCertainty: 0.7, question: "What is the text in this image?" };
const MAX_STRIPS = 6;
/** The tallest strip, as a multiple of its width. Screenshots are dense, and the model skips lines in a full one. */
const STRIP_HEIGHT = { screenshot: 0.7, other: 1.9 };

export async function readText(
  language: Language,
  study: (part: Box) => Promise<Floats>,
  picture: Picture,
  kind: Kind,
): Promise<string> {
  const parts: string[] = [];
  for (const strip of strips(picture, STRIP_HEIGHT[kind === "screenshot" ? kind : "other"])) {
    const { text, certainty } = await askStock(language, await study(strip), {
      question: READING.question,
      opening: ' The text reads: "',
      maxTokens: kind === "screenshot" ? 260 : 120,
      stop: /"[.,]?\s*$/,
    });
    if (certainty >= (kind === "photo" ? READING.photoCertainty : READING.certainty)) parts.push(text);
  }
  const text = parts.join(" ").replace(/\s+/g, " ");
  // Read out of place, a chart's figures would pass for its data.
  const kept = kind === "chart" ? text.replace(/\S*\d\S*/g, "").replace(/\s+/g, " ") : text;
  return /[\p{L}\p{N}]{2}/u.test(kept) ? kept.trim() : "";
}

/** Cuts a tall picture across, along its emptiest rows, so that no line of text is split. */
export function strips(picture: Picture, tallest: number): Box[] {
  const count = Math.min(MAX_STRIPS, Math.ceil(picture.height / picture.width / tallest));
  if (count < 2) return [WHOLE];
  const { width, height, data } = resize(picture, Math.min(picture.width, 256), picture.height);
  const busyness = (y: number): number => {
    let total = 0;
    for (let at = y * width * 4 + 5; at < (y + 1) * width * 4; at += 4) total += Math.abs(data[at] - data[at - 4]);
    return total;
  };
  const reach = Math.floor(height / count / 5);
  const cuts = range(1, count).map((index) => {
    const ideal = Math.floor((index * height) / count);
    return minBy(range(ideal - reach, ideal + reach + 1), (y) => busyness(y) + Math.abs(y - ideal) / 4)! / height;
  });
  return [0, ...cuts].map((top, index) => [0, top, 1, cuts[index] ?? 1]);
}
