/** Where a figure is printed on each bar or just past it, found by its ink alone. */
import { clamp, compact, range, takeWhile } from "es-toolkit";
import { colourGap, pixelAt, type Rgb } from "../../image/colours.ts";
import { area, gaps, grown, overlap, type Box } from "../../image/geometry.ts";
import type { Picture } from "../../image/picture.ts";
import { standing, type Bars } from "./bars.ts";
import { paperOf } from "./shapes.ts";

/** In levels of 255. Grid lines are fainter. */
const INK = 70;
/** In pixels: how far past a bar to look, how tall a figure is, and the gap that ends a line of print. */
const PIXELS = { across: 110, up: 26, least: 4, most: 24, gap: 9, margin: 2 };

/** In the picture's pixels, for each bar that has one. */
export function figureSpots(picture: Picture, { upright, groups }: Bars): Box[] {
  const paper = paperOf(picture);
  const boxes = groups.flat().map(({ box }) => standing(box, upright));
  const spots = groups.flat().map(({ rgb }, index) => {
    const [x1, y1, x2, y2] = boxes[index];
    const within = printIn(picture, grown(boxes[index], -2), rgb, upright);
    const zone: Box = upright ? [x1 - 2, y1 - PIXELS.up, x2 + 2, y1 - 2] : [x2 + 3, y1, x2 + PIXELS.across, y2];
    const isFree = !boxes.some(
      (other, at) =>
        at !== index &&
        overlap(other, zone) > 0.2 * area(zone) &&
        gaps(other, boxes[index])[Number(upright)] < 4 &&
        !gaps(other, boxes[index])[Number(!upright)],
    );
    return within ?? (isFree ? printIn(picture, zone, paper, upright) : undefined);
  });
  return compact(spots);
}

/** The line of print that is nearest to the bar's end of a zone. */
function printIn(picture: Picture, zone: Box, paper: Rgb, upright: boolean): Box | undefined {
  const [x1, y1, x2, y2] = zone.map((edge, side) =>
    clamp(Math.round(edge), 0, side % 2 ? picture.height : picture.width),
  );
  const isInk = (x: number, y: number): boolean => colourGap(pixelAt(picture, y * picture.width + x), paper) > INK;
  const run = (places: number[], gap: number): number[] =>
    takeWhile(places, (at, index) => !index || Math.abs(at - places[index - 1]) <= gap);
  const allRows = range(y1, y2).filter((y) => range(x1, x2).some((x) => isInk(x, y)));
  const rows = upright ? run(allRows.toReversed(), 2) : allRows;
  const columns = run(
    range(x1, x2).filter((x) => rows.some((y) => isInk(x, y))),
    PIXELS.gap,
  );
  const box: Box = [columns[0], Math.min(...rows), columns.at(-1)! + 1, Math.max(...rows) + 1];
  const fits = box[3] - box[1] >= PIXELS.least && box[3] - box[1] <= PIXELS.most && box[2] - box[0] >= 3;
  return fits ? grown(box, PIXELS.margin) : undefined;
}
