/** Cuts one line out of a page as Tesseract likes it: level, black on white, of one size, and with nothing else in it. */
import { clamp, median } from "es-toolkit";
import { centre, shared, type Box } from "../../image/geometry.ts";
import { blobsOf, type Blob } from "./blobs.ts";
import type { Candidate } from "./find-lines.ts";
import { heightOf, shadeAt, widthOf, type Grey } from "./grey.ts";

export interface Strip extends Grey {
  /** The share of the paper around the letters that is of one shade. */
  plainness: number;
  isBlank: boolean;
  /** How many small marks stand above a letter, as dots and accents do. */
  dots: number;
  /** Where a stretch of the strip is on the page. */
  boxOf(left: number, right: number): Box;
}

export interface Cut {
  /** Of the letters, in pixels. */
  height: number;
  /** Above and below the ink, in heights of the letters. */
  margin: number;
  /** How far from the letters, in pixels, faint ink is kept. */
  halo: number;
  /** Widens the letters. */
  stretch: number;
  /** For text on a photo: leaves out blobs of another shade or a softer outline than most. It costs faint commas. */
  strict?: boolean;
}

/** What is looked at around the line, in its heights. Accents, full stops and quotation marks lie there. */
const AROUND = { across: 0.8, down: 0.45 };
const MAX_WIDTH = 4000;

export function stripOf(line: Candidate, cut: Cut): Strip {
  const step = Math.max(line.height / cut.height, widthOf(line.box) / MAX_WIDTH);
  const stepAcross = step / cut.stretch;
  const left = line.box[0] - AROUND.across * line.height;
  const sampled = sample(line, left, stepAcross, step);
  const { width, height, data } = sampled;
  const { own, dots } = ownInk(sampled, line.level, cut.strict);
  const [near, nearOther] = [spread(own, OWN, width, cut.halo), spread(own, OTHER, width, 2)];
  const [inks, papers] = [new Uint32Array(256), new Uint32Array(256)];
  let [top, bottom] = [height, 0];
  for (let at = 0; at < data.length; at++) {
    if (own[at] === OWN) {
      inks[data[at]]++;
      top = Math.min(top, Math.floor(at / width));
      bottom = Math.floor(at / width) + 1;
    } else if (near[at] && !own[at]) papers[data[at]]++;
  }
  const [ink, paper] = [quantile(inks, 0.2), Math.max(line.level + 1, quantile(papers, 0.7))];
  const margin = Math.round(cut.margin * cut.height);
  const rows = Math.max(1, bottom - top);
  const clean = new Uint8ClampedArray(width * (rows + 2 * margin)).fill(255);
  // A figure may stand on a badge little wider than itself.
  const side = (0.7 * AROUND.across * line.height) / stepAcross;
  const around = new Uint32Array(256);
  for (let y = top; y < bottom; y++) {
    for (let x = 0, at = y * width; x < width; x++, at++) {
      if (!near[at]) around[data[at]] += Number(x > side && x < width - side);
      else if (own[at] === OWN || !nearOther[at])
        clean[at + (margin - top) * width] = (270 * (data[at] - ink)) / (paper - ink);
    }
  }
  const [middleX, middleY] = centre(line.box);
  return {
    width,
    height: rows + 2 * margin,
    data: clean,
    plainness: shareNear(around, quantile(around, 0.5), 0.25 * (paper - ink)),
    dots,
    isBlank: bottom - top < 0.45 * (line.height / step),
    boxOf(from, to) {
      const [x1, x2] = [from, to].map((x) => clamp(left + x * stepAcross, 0, line.page.width));
      const y = middleY + line.slope * ((x1 + x2) / 2 - middleX);
      return [x1, y + (top - height / 2) * step, x2, y + (bottom - height / 2) * step];
    },
  };
}

function sample(
  { page, box, slope, height: tall, level, contrast }: Candidate,
  left: number,
  stepAcross: number,
  step: number,
): Grey {
  const width = Math.ceil((widthOf(box) + 2 * AROUND.across * tall) / stepAcross);
  const height = Math.ceil((tall * (1 + 2 * AROUND.down)) / step);
  const [middleX, middleY] = centre(box);
  const data = new Uint8ClampedArray(width * height);
  // Paper, so that letters at the edge of the picture end there.
  const beyond = level + contrast / 2;
  // Shrinking averages several points, so that thin strokes survive.
  const points = clamp(Math.round(step), 1, 3);
  const sums = new Float64Array(width);
  for (let y = 0; y < height; y++) {
    sums.fill(0);
    for (let point = 0; point < points * points; point++) {
      const down = (y + (Math.floor(point / points) + 0.5) / points - height / 2) * step;
      const within = ((point % points) + 0.5) / points;
      for (let x = 0; x < width; x++) {
        const across = left + (x + within) * stepAcross;
        const pageX = across - slope * down;
        const pageY = middleY + slope * (across - middleX) + down;
        const isBeyond = pageX < 0 || pageY < 0 || pageX > page.width || pageY > page.height;
        sums[x] += isBeyond ? NaN : shadeAt(page, pageX - 0.5, pageY - 0.5);
      }
    }
    for (let x = 0; x < width; x++) data[y * width + x] = Number.isNaN(sums[x]) ? beyond : sums[x] / (points * points);
  }
  return { width, height, data };
}

const [OWN, OTHER] = [1, 2];

/** Tells the line's ink from that of frames, drawings and the lines above and below. */
function ownInk(grey: Grey, level: number, strict?: boolean): { own: Uint8Array; dots: number } {
  const { width, height } = grey;
  const owners = new Int32Array(grey.data.length);
  const blobs = blobsOf(grey, level, owners);
  const top = Math.round((height * AROUND.down) / (1 + 2 * AROUND.down));
  const inside = new Uint32Array(blobs.length + 1);
  for (let at = top * width; at < (height - top) * width; at++) inside[owners[at]]++;
  const isStray = strict ? straysAmong(blobs, grey, owners, inside) : [];
  const verdicts = blobs.map(({ box, area }, index) => {
    if (isStray[index]) return OTHER;
    const cutOff = Number(box[1] === 0) + Number(box[3] === height);
    if (box[0] === 0 || box[2] === width || cutOff === 2) return OTHER;
    return !cutOff || inside[index + 1] > 0.45 * area ? OWN : OTHER;
  });
  const own = new Uint8Array(owners.length);
  for (let at = 0; at < own.length; at++) {
    const verdict = owners[at] ? verdicts[owners[at] - 1] : 0;
    // A letter may touch one in the next line, and only its own part is wanted.
    const beyond =
      verdict === OWN &&
      (at < top * width
        ? blobs[owners[at] - 1].box[1] === 0
        : at >= (height - top) * width && blobs[owners[at] - 1].box[3] === height);
    own[at] = beyond ? OTHER : verdict;
  }
  return {
    own,
    dots: dotsAmong(
      blobs.filter((_, index) => verdicts[index] === OWN),
      height - 2 * top,
    ),
  };
}

function straysAmong(blobs: Blob[], { data }: Grey, owners: Int32Array, inside: Uint32Array): boolean[] {
  const darkest = new Uint8Array(blobs.length + 1).fill(255);
  for (let at = 0; at < owners.length; at++) darkest[owners[at]] = Math.min(darkest[owners[at]], data[at]);
  const letters = blobs.flatMap((blob, index) => (inside[index + 1] > Math.max(40, 0.9 * blob.area) ? index : []));
  const sharpness = (index: number): number => blobs[index].edge / blobs[index].runs;
  const [ink, sharp] = [median(letters.map((index) => darkest[index + 1])), median(letters.map(sharpness))];
  return blobs.map(
    ({ area }, index) =>
      darkest[index + 1] > ink + 0.12 * sharp ||
      sharpness(index) < 0.6 * sharp ||
      (inside[index + 1] < 0.3 * area && area > 80),
  );
}

function dotsAmong(blobs: Blob[], lineHeight: number): number {
  const isAbove = (dot: Box, letter: Box): boolean =>
    heightOf(letter) > 0.4 * lineHeight &&
    dot[3] <= letter[1] &&
    letter[1] - dot[3] < 0.2 * lineHeight &&
    shared(dot, letter, 0) > 0.4 * Math.min(widthOf(dot), widthOf(letter));
  return blobs.filter(
    ({ box, area }) => area > 5 && heightOf(box) < 0.3 * lineHeight && blobs.some((other) => isAbove(box, other.box)),
  ).length;
}

/** Marks all within `reach` of one kind of ink. */
function spread(own: Uint8Array, kind: number, width: number, reach: number): Uint8Array {
  const near = new Uint8Array(own.length);
  for (let start = own.indexOf(kind), end; start >= 0; start = own.indexOf(kind, end)) {
    for (end = start + 1; own[end] === kind;) end++;
    const [from, to] = [Math.max(0, start - reach), Math.min(own.length, end + reach)];
    for (let shift = -reach * width; shift <= reach * width; shift += width)
      near.fill(1, Math.max(0, from + shift), Math.max(0, to + shift));
  }
  return near;
}

const total = (counts: Uint32Array): number => counts.reduce((sum, count) => sum + count, 0);

const shareNear = (counts: Uint32Array, shade: number, reach: number): number =>
  total(counts.slice(Math.max(0, shade - reach), shade + reach + 1)) / (total(counts) || 1);

function quantile(counts: Uint32Array, share: number): number {
  let left = share * total(counts);
  return counts.findIndex((count) => (left -= count) <= 0);
}
