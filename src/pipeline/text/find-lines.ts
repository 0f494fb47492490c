/** Finds what looks like lines of text, in any script: rows of like blobs, at any shade, dark on light or light on dark. */
import { median, range, sortBy, sumBy } from "es-toolkit";
import { area, centre, enclose, overlap, shared, type Box } from "../../image/geometry.ts";
import { blobsOf, type Blob } from "./blobs.ts";
import { heightOf, inverted, widthOf, type Grey } from "./grey.ts";

export interface Candidate {
  /** The page, or its negative, so that this line's ink is darker than `level`. */
  page: Grey;
  level: number;
  box: Box;
  /** The line through the middle of its letters. */
  slope: number;
  /** Across that line, with ascenders and descenders. */
  height: number;
  /** About how many letters stand in a row. */
  letters: number;
  /** The step in shade from ink to paper. */
  contrast: number;
  /** Of rivals for one place, the one with most sharp outline in a straight row is likeliest. */
  score: number;
}

const LEVELS = range(30, 240, 28);
const MIN_HEIGHT = 7;
const MIN_CONTRAST = 14;
/** All in heights of the line so far. A mark is a smaller blob, such as a comma or an operator. */
const PEER = { smallest: 0.55, largest: 1.85, overlap: 0.6, gap: 1.25, aligned: 0.14 };
const MARK = { reach: 4, margin: 0.25 };
/** Readings of one place, at different shades, that are worth a try. */
const RIVALS = 3;

/** The likeliest first. Rivals overlap. */
export function findLines(page: Grey): Candidate[] {
  const found = [page, inverted(page)].flatMap((side) =>
    bestForEachPlace(LEVELS.flatMap((level) => linesAt(side, level))),
  );
  return sortBy(found, [({ letters, contrast, score, height }) => -Math.min(letters * contrast, score / height)]);
}

export const covers = (a: Box, b: Box): boolean =>
  shared(a, b, 1) > 0 && overlap(a, b) > 0.4 * Math.min(area(a), area(b));

function bestForEachPlace(candidates: Candidate[]): Candidate[] {
  const kept: Candidate[] = [];
  for (const candidate of sortBy(candidates, [({ score }) => -score])) {
    const rivals = kept.filter(({ box, height }) => covers(box, candidate.box) && height < 2.5 * candidate.height);
    const repeats = rivals.some(
      ({ level, box }) =>
        level === candidate.level &&
        overlap(box, candidate.box) > 0.8 * area(candidate.box) &&
        heightOf(box) < 1.5 * heightOf(candidate.box),
    );
    if (!repeats && rivals.length < RIVALS) kept.push(candidate);
  }
  return kept;
}

function linesAt(page: Grey, level: number): Candidate[] {
  const isBackground = ({ box }: Blob): boolean =>
    [0, 0, page.width, page.height].filter((edge, side) => edge === box[side]).length > 2;
  const blobs = blobsOf(page, level).filter(
    (blob) => blob.area > 2 && blob.edge / blob.runs >= MIN_CONTRAST && !isBackground(blob),
  );
  const rows = byRow(blobs, page.height);
  const used = new Set<Blob>();
  return blobs.flatMap((seed) => {
    if (used.has(seed) || !couldBeLetters(seed)) return [];
    const [left, right] = ([-1, 1] as const).map((direction) => follow(seed, direction, rows, page, level));
    const peers = [...left.peers.reverse(), seed, ...right.peers];
    // A seed of another height may find a better line through the same blobs.
    for (const peer of peers) if (Math.abs(heightOf(peer.box) / heightOf(seed.box) - 1) < 0.2) used.add(peer);
    return measured(peers, [...left.marks, ...right.marks], page, level);
  });
}

/** Frames and outlines are mostly empty, and bars and rules have one stretch to a row. */
function couldBeLetters({ box, area: ink, runs }: Blob): boolean {
  const [width, height] = [widthOf(box), heightOf(box)];
  return height >= MIN_HEIGHT && ink > 0.12 * width * height && runs / height > (0.55 * width) / height;
}

const ROW = 8;

/** For each band of rows, the blobs that reach into it, from left to right. */
function byRow(blobs: Blob[], height: number): Blob[][] {
  const rows = range(Math.ceil(height / ROW) + 1).map((): Blob[] => []);
  for (const blob of blobs)
    for (let row = Math.floor(blob.box[1] / ROW); row <= blob.box[3] / ROW; row++) rows[row].push(blob);
  return rows;
}

/** Walks from blob to blob along a line, which may slant. */
function follow(
  seed: Blob,
  direction: 1 | -1,
  rows: Blob[][],
  page: Grey,
  level: number,
): { peers: Blob[]; marks: Blob[] } {
  const [peers, marks]: Blob[][] = [[], []];
  const near = ({ box }: Blob): number => (direction > 0 ? box[0] : -box[2]);
  const far = ({ box }: Blob): number => (direction > 0 ? box[2] : -box[0]);
  const seen = new Set([seed]);
  let [band, tallest, end, lastPeer] = [seed.box, heightOf(seed.box), far(seed), far(seed)];
  for (;;) {
    const [height, margin] = [heightOf(band), MARK.margin * heightOf(band)];
    const limit = Math.min(end + PEER.gap * Math.max(tallest, 1.3 * height), lastPeer + MARK.reach * tallest);
    let next: { blob: Blob; isPeer: boolean } | undefined;
    for (let row = Math.floor(band[1] / ROW); row <= band[3] / ROW; row++) {
      for (const blob of rows[row]) {
        if (far(blob) <= end || near(blob) > limit || near(blob) < end - 1.5 * height || seen.has(blob)) continue;
        if (next && near(blob) >= near(next.blob)) continue;
        const own = heightOf(blob.box);
        const isPeer =
          own >= PEER.smallest * height &&
          own <= PEER.largest * height &&
          shared(blob.box, band, 1) >= PEER.overlap * Math.min(own, height) &&
          couldBeLetters(blob);
        const middle = centre(blob.box)[1];
        const isMark =
          own < PEER.smallest * tallest &&
          widthOf(blob.box) < 2 * tallest &&
          middle > band[1] - margin &&
          middle < band[3] + margin;
        if (isPeer || isMark) next = { blob, isPeer };
      }
    }
    if (!next || isWalled(page, level, band, ...([end, near(next.blob)].map(Math.abs) as [number, number])))
      return { peers, marks };
    seen.add(next.blob);
    end = far(next.blob);
    (next.isPeer ? peers : marks).push(next.blob);
    if (!next.isPeer) continue;
    const { box } = next.blob;
    band = band.map((edge, side) => 0.7 * edge + 0.3 * box[side]) as Box;
    [tallest, lastPeer] = [Math.max(0.9 * tallest + 0.1 * heightOf(band), heightOf(box)), end];
  }
}

/** Whether an upright stroke far taller than the letters, such as a panel's frame, stands between two places. */
function isWalled({ width, height, data }: Grey, level: number, band: Box, from: number, to: number): boolean {
  const reach = heightOf(band);
  if (Math.abs(to - from) < 0.3 * reach) return false;
  const [top, bottom] = [Math.max(0, Math.round(band[1] - reach)), Math.min(height, band[3] + reach)];
  for (let x = Math.min(from, to); x < Math.max(from, to); x++) {
    let y = top;
    while (y < bottom && data[y * width + x] < level) y++;
    if (y >= bottom) return true;
  }
  return false;
}

function measured(peers: Blob[], marks: Blob[], page: Grey, level: number): Candidate {
  const slope = slopeOf(peers);
  const levelled = peers.map(
    ({ box }) => box.map((edge, side) => (side % 2 ? edge - slope * centre(box)[0] : edge)) as Box,
  );
  const typical = median(levelled.map(heightOf));
  const inRow = levelled.map((box, index) =>
    [-2, -1, 1, 2].some((step) => {
      const other = levelled[index + step];
      return other && [1, 3].some((side) => Math.abs(other[side] - box[side]) <= PEER.aligned * typical);
    }),
  );
  const weight = (index: number): number => (inRow[index] ? 1 : 0.4);
  const height = heightOf(enclose(levelled));
  return {
    page,
    level,
    box: enclose([...peers, ...marks].map(({ box }) => box)),
    slope,
    height,
    // A blob may be a whole word, and most letters have one or two stretches to a row.
    letters: sumBy(
      peers,
      ({ runs, box }, index) =>
        weight(index) * Math.max(1, Math.min(runs / heightOf(box) / 1.7, widthOf(box) / typical / 0.6)),
    ),
    contrast: sumBy(peers, ({ edge }) => edge) / sumBy(peers, ({ runs }) => runs),
    score: sumBy(peers, ({ edge }, index) => weight(index) * edge) * Math.min(1, (1.6 * typical) / height) ** 2,
  };
}

/** The median over pairs of blobs, which ascenders and descenders do not sway. */
function slopeOf(peers: Blob[]): number {
  if (peers.length < 4) return 0;
  const step = Math.floor(peers.length / 2);
  const slopes = peers.slice(step).flatMap(({ box }, index) => {
    const other = peers[index].box;
    return [1, 3].map((side) => (box[side] - other[side]) / (centre(box)[0] - centre(other)[0] || 1));
  });
  const slope = median(slopes);
  const drift = Math.abs(slope) * widthOf(enclose(peers.map(({ box }) => box)));
  return drift < 0.25 * heightOf(peers[step].box) ? 0 : slope;
}
