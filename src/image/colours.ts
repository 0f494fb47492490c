/** Colours by their everyday names, straight from the pixels. */
import { countBy, range, sortBy, sum, sumBy } from "es-toolkit";
import { crop } from "./framing.ts";
import { WHOLE, type Box } from "./geometry.ts";
import { resize, type Picture } from "./picture.ts";

export type Rgb = [red: number, green: number, blue: number];

const NEUTRALS = ["black", "grey", "white"] as const;
export const COLOURS = [...NEUTRALS, "red", "orange", "brown", "yellow", "green", "blue", "purple", "pink"] as const;
export type Colour = (typeof COLOURS)[number];
type Shares = ReadonlyMap<Colour, number>;

/** Each with the hue, in degrees, at which it ends. */
const HUES: [Colour, number][] = [
  ["red", 14],
  ["orange", 42],
  ["yellow", 70],
  ["green", 178],
  ["blue", 252],
  ["purple", 300],
  ["pink", 345],
  ["red", 360],
];
/** In levels of 255. With less chroma than `neutral`, a colour has no hue to speak of. */
const LEVELS = { neutral: 26, black: 56, white: 205, brown: 175, flat: 12 };
const SAMPLES = 48;

export function colourOf([red, green, blue]: Rgb): Colour {
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  const chroma = most - least;
  if (chroma < LEVELS.neutral) return most < LEVELS.black ? "black" : least > LEVELS.white ? "white" : "grey";
  const sector =
    most === red
      ? 6 + (green - blue) / chroma
      : most === green
        ? 2 + (blue - red) / chroma
        : 4 + (red - green) / chroma;
  const [hue] = HUES.find(([, end]) => (60 * sector) % 360 < end)!;
  const pale = chroma < most / 2;
  if (hue === "orange" && (most < LEVELS.brown || pale)) return "brown";
  if (hue === "yellow" && most < LEVELS.brown) return green > 0.9 * red ? "green" : "brown";
  if (hue === "red" && pale) return most < LEVELS.brown ? "brown" : "pink";
  return hue === "pink" && most < LEVELS.brown ? "purple" : hue;
}

export const pixelAt = ({ data }: Picture, index: number): Rgb => [
  data[index * 4],
  data[index * 4 + 1],
  data[index * 4 + 2],
];

/** The most that any channel differs. */
export const colourGap = (a: Rgb, b: Rgb): number =>
  Math.max(...a.map((level, channel) => Math.abs(level - b[channel])));

/** A long description checks claim after claim against these, and each count takes a pass over all the pixels. */
const wholeShares = new WeakMap<Picture, Shares>();

/** The share of a part of the picture that each colour takes, the commonest first. */
export function colourShares(picture: Picture, part: Box = WHOLE): Shares {
  const known = part === WHOLE && wholeShares.get(picture);
  if (known) return known;
  const small = resize(picture, SAMPLES, SAMPLES, part);
  const shares = sharesOf(range(SAMPLES ** 2).map((index) => pixelAt(small, index)));
  if (part === WHOLE) wholeShares.set(picture, shares);
  return shares;
}

/** The same, of flat areas alone. Between letters and their ground lie colours that nobody sees. */
export function flatColourShares(picture: Picture): Shares {
  const { width, height } = picture;
  const isFlat = (index: number): boolean =>
    [-2, 2, -2 * width, 2 * width].every(
      (step) => colourGap(pixelAt(picture, index), pixelAt(picture, index + step)) < LEVELS.flat,
    );
  const stride = 2 * Math.ceil((width * height) / 40_000) + 1;
  return sharesOf(
    range(0, width * height, stride)
      .filter(isFlat)
      .map((index) => pixelAt(picture, index)),
  );
}

/** The colour of the letters in a box: that of the pixels least like the commonest one. */
export function inkIn(picture: Picture, box: Box): { colour: Colour; isDark: boolean } {
  const part = crop(picture, box);
  const pixels = sortBy(
    range(part.width * part.height).map((index) => pixelAt(part, index)),
    [sum],
  );
  const [dark, ground, light] = [0.04, 0.5, 0.96].map((quantile) => pixels[Math.floor(quantile * pixels.length)]);
  const isDark = colourGap(dark, ground) > colourGap(light, ground);
  return { colour: colourOf(isDark ? dark : light), isDark };
}

function sharesOf(pixels: Rgb[]): Shares {
  const counts = countBy(pixels, colourOf);
  const shares = COLOURS.map((colour) => [colour, (counts[colour] ?? 0) / (pixels.length || 1)] as const);
  return new Map(shares.sort((a, b) => b[1] - a[1]));
}

export const isNeutral = (colour: Colour): boolean => NEUTRALS.some((neutral) => neutral === colour);

export const isMonochrome = (picture: Picture): boolean =>
  sumBy([...colourShares(picture)], ([colour, share]) => (isNeutral(colour) ? 0 : share)) < 0.002;
