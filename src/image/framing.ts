/** The tower sees a square. Mild stretching does no harm, but a panorama or a long strip would turn into nonsense. */
import { clip, WHOLE, type Box } from "./geometry.ts";
import { resize, type Picture } from "./picture.ts";

const MAX_ASPECT = 3;
const CROP_ASPECT = 2;

/** The part to describe: everything, the middle of a very wide picture, or the top of a very tall one. */
export function viewOf({ width, height }: Pick<Picture, "width" | "height">): Box {
  if (height > MAX_ASPECT * width) return [0, 0, 1, (CROP_ASPECT * width) / height];
  const margin = (1 - (CROP_ASPECT * height) / width) / 2;
  return width > MAX_ASPECT * height ? [margin, 0, 1 - margin, 1] : WHOLE;
}

export function crop(picture: Picture, part: Box): Picture {
  if (part === WHOLE) return picture;
  const [width, height] = [picture.width * (part[2] - part[0]), picture.height * (part[3] - part[1])];
  return resize(picture, Math.ceil(width), Math.ceil(height), part);
}

export const fromView = (box: Box, view: Box): Box =>
  clip(box.map((edge, side) => view[side % 2] + edge * (view[2 + (side % 2)] - view[side % 2])));

export const toView = (box: Box, view: Box): Box =>
  clip(box.map((edge, side) => (edge - view[side % 2]) / (view[2 + (side % 2)] - view[side % 2])));

/** Pads a wide strip above and below with its corner's colour, so that its letters keep a readable shape. */
export function padded(picture: Picture): Picture {
  const { width } = picture;
  const height = Math.ceil(width / CROP_ASPECT);
  if (picture.height >= height) return picture;
  const data = new Uint8ClampedArray(width * height * 4);
  new Uint32Array(data.buffer).fill(new Uint32Array(picture.data.slice(0, 4).buffer)[0]);
  data.set(picture.data, Math.floor((height - picture.height) / 2) * width * 4);
  return { width, height, data };
}
