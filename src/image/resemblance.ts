/** Whether a screenshot shows a given picture. */
import { clamp, mean } from "es-toolkit";
import type { Box } from "./geometry.ts";
import { resize, type Picture } from "./picture.ts";

/** Compared in cells of several screen pixels, so that half a pixel's shift does not count. */
const CELLS = { pixels: 5, least: 8, most: 96 };
/** Scaling, round corners or a colour profile stay well under this. Unrelated pictures come to about 1. */
const MAX_RELATIVE_ERROR = 0.25;
/** A variance in levels of 255, so that two flat pictures may differ a little. */
const NOISE = 100;

export function resembles(screenshot: Picture, picture: Picture, part: Box): boolean {
  const [width, height] = [screenshot.width, screenshot.height].map((side) =>
    clamp(Math.round(side / CELLS.pixels), CELLS.least, CELLS.most),
  );
  const [a, b] = [resize(screenshot, width, height).data, resize(picture, width, height, part).data];
  let [error, variance] = [0, 0];
  for (let channel = 0; channel < 3; channel++) {
    const [own, other] = [a, b].map((data) => [...data.filter((_, at) => at % 4 === channel)]);
    error += mean(own.map((level, at) => (level - other[at]) ** 2));
    for (const levels of [own, other]) variance += mean(levels.map((level) => level ** 2)) - mean(levels) ** 2;
  }
  return error < MAX_RELATIVE_ERROR * (variance + 3 * NOISE);
}
