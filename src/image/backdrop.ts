/** A transparent picture may be made for a page of any colour, so it is laid on one that shows it. */
import type { Picture } from "./picture.ts";

/** Grey levels of 255. */
const BACKDROPS = { light: 255, middle: 128, dark: 24 };
const LOST_ON = { light: 200, dark: 64 };
/** A backdrop may swallow this share of the picture's outline. */
const TOLERATED = 0.15;

/** Makes RGBA pixels opaque, in place. */
export function flattened(picture: Picture): Picture {
  const { data } = picture;
  let first = 3;
  while (first < data.length && data[first] === 255) first += 4;
  if (first >= data.length) return picture;
  const backdrop = backdropFor(picture);
  for (let at = first - 3; at < data.length; at += 4) {
    const cover = data[at + 3] / 255;
    for (let channel = at; channel < at + 3; channel++) data[channel] = data[channel] * cover + backdrop * (1 - cover);
    data[at + 3] = 255;
  }
  return { ...picture, transparent: true };
}

function backdropFor({ data }: Picture): number {
  let [outline, light, dark] = [0, 0, 0];
  for (let at = 4; at < data.length; at += 4) {
    const step = data[at + 3] - data[at - 1];
    if (!step) continue;
    const inner = step > 0 ? at : at - 4;
    const grey = (data[inner] + 2 * data[inner + 1] + data[inner + 2]) / 4;
    outline += Math.abs(step);
    if (grey > LOST_ON.light) light += Math.abs(step);
    if (grey < LOST_ON.dark) dark += Math.abs(step);
  }
  if (light <= TOLERATED * outline) return BACKDROPS.light;
  return dark <= TOLERATED * outline ? BACKDROPS.dark : BACKDROPS.middle;
}
