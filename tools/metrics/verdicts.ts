/** Sorts descriptions and answers into right, wrong and declined. */
import { intersection } from "es-toolkit";
import { plainWords, says } from "./words.ts";

export const NAMING = ["named", "broader", "unsure", "missed"] as const;
export const ANSWERING = ["right", "unsure", "wrong"] as const;

const TOLERANCE = 0.05;

export const hasWarning = (caption: string): boolean =>
  intersection(plainWords(caption), ["unsure", "perhaps"]).length > 0;

/** "missed" is the one that harms: the subject is wrong or absent, and nothing warns the reader. */
export function namingVerdict(
  { caption, heard = caption }: { caption: string; heard?: string },
  { names, broader }: Record<"names" | "broader", string[]>,
): (typeof NAMING)[number] {
  if (names.some((name) => says(heard, name))) return "named";
  if (broader.some((name) => says(heard, name))) return "broader";
  return hasWarning(caption) ? "unsure" : "missed";
}

export function answerVerdict(answer: string, truth: string): (typeof ANSWERING)[number] {
  if (!answer || plainWords(answer).includes("unsure")) return "unsure";
  const [given, wanted] = [answer, truth].map((text) => Number(/\d*\.?\d+/.exec(text.replaceAll(",", ""))?.[0]));
  if (!/^[\d.,]+%?$/.test(truth) || Number.isNaN(given)) return says(answer, truth) ? "right" : "wrong";
  const isYear = /^(19|20)\d\d$/.test(truth);
  return Math.abs(given - wanted) <= (isYear ? 0 : TOLERANCE * wanted) ? "right" : "wrong";
}
