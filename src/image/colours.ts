/** Colours by their everyday names, straight from the pixels. */
import { countBy, range, sumBy } from "es-toolkit";
import { WHOLE, type Box } from "./geometry.ts";
import { resize, type Picture } from "./picture.ts";

export type Rgb = [red: number, green: number, blue: number];

const NEUTRALS = ["black", "grey", "white"] as const;
export const COLOURS = [...NEUTRALS, "red", "orange", "brown", "yellow", "green", "blue", "purple", "pink"] as const;
export type Colour = (typeof COLOURS)[number];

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
const LEVELS = { neutral: 26, black: 56, white: 205, brown: 175 };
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

/** The share of a part of the picture that each colour takes, the commonest first. */
export function colourShares(picture: Picture, part: Box = WHOLE): Map<Colour, number> {
  const small = resize(picture, SAMPLES, SAMPLES, part);
  const counts = countBy(range(SAMPLES ** 2), (index) => colourOf(pixelAt(small, index)));
  const shares = COLOURS.map((colour) => [colour, (counts[colour] ?? 0) / SAMPLES ** 2] as const);
  return new Map(shares.sort((a, b) => b[1] - a[1]));
}

export const isNeutral = (colour: Colour): boolean => NEUTRALS.some((neutral) => neutral === colour);

export const isMonochrome = (picture: Picture): boolean =>
  sumBy([...colourShares(picture)], ([colour, share]) => (isNeutral(colour) ? 0 : share)) < 0.002;
