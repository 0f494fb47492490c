/** Seeded, labelled pictures of the kinds that photo data sets lack. */
import sharp, { type Sharp } from "sharp";
import type { Picture } from "../../src/image/picture.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import type { Kind } from "../../src/shared/description.ts";
import { Random } from "../../src/shared/random.ts";
import type { CocoPhoto } from "../data/dataset.ts";
import { Canvas } from "./canvas.ts";
import { chart } from "./charts.ts";
import { abstract, banner, icon, logo, meme, phone, post, sign, type Design } from "./designs.ts";

export interface Rendering {
  picture: Picture;
  kind: Kind;
  text: string;
}

type Recipe = { kind: Kind } & (
  { design: Design; heights: [number, number] } | { filter: (photo: Sharp, random: Random) => Promise<Sharp> }
);

const again = async (image: Sharp): Promise<Sharp> => sharp(await image.png().toBuffer());

async function cartoon(photo: Sharp, random: Random): Promise<Sharp> {
  const smooth = await again(photo.median(random.integer(5, 13)).modulate({ saturation: 1.8, brightness: 1.2 }));
  const edges = smooth
    .clone()
    .greyscale()
    .convolve({ width: 3, height: 3, kernel: [1, 1, 1, 1, -8, 1, 1, 1, 1] });
  const lines = await again((await again(edges)).linear(-random.between(3, 7), 275));
  if (random.chance(0.4)) return lines;
  const flat = sharp(await smooth.png({ palette: true, colours: 16, dither: 0, effort: 1 }).toBuffer());
  return flat.composite([{ input: await lines.toBuffer(), blend: "multiply" }]);
}

async function blur(photo: Sharp, random: Random): Promise<Sharp> {
  if (random.chance(0.6)) return photo.blur(random.between(7, 20));
  const width = 2 * random.integer(14, 30) + 1;
  return photo.blur(2).convolve({ width, height: 3, kernel: Array<number>(3 * width).fill(1) });
}

const RECIPES = {
  meme: { kind: "photo", design: meme, heights: [0.6, 1.3] },
  sign: { kind: "photo", design: sign, heights: [0.7, 1.2] },
  banner: { kind: "graphic", design: banner, heights: [0.2, 1.2] },
  post: { kind: "screenshot", design: post, heights: [0.35, 1.9] },
  phone: { kind: "screenshot", design: phone, heights: [1.7, 2.2] },
  chart: { kind: "chart", design: chart, heights: [0.6, 1] },
  logo: { kind: "logo", design: logo, heights: [0.6, 1] },
  icon: { kind: "drawing", design: icon, heights: [0.8, 1.1] },
  abstract: { kind: "drawing", design: abstract, heights: [0.7, 1.2] },
  cartoon: { kind: "drawing", filter: cartoon },
  blur: { kind: "photo", filter: blur },
} satisfies Record<string, Recipe>;

export type RecipeName = keyof typeof RECIPES;
export const recipeAt = (index: number): RecipeName => {
  // Charts vary most, so they get two turns.
  const names = [...Object.keys(RECIPES), "chart"] as RecipeName[];
  return names[index % names.length];
};

export async function render(name: RecipeName, seed: number, photos: CocoPhoto[]): Promise<Rendering> {
  const random = new Random(seed);
  const recipe: Recipe = RECIPES[name];
  const photo = sharp(random.pick(photos).file!).toColourspace("srgb");
  const finish = async (image: Sharp, text = ""): Promise<Rendering> => ({
    picture: await readPicture(await image.jpeg({ quality: random.integer(60, 95) }).toBuffer()),
    kind: recipe.kind,
    text,
  });
  if ("filter" in recipe) return finish(await recipe.filter(photo, random));
  const width = random.integer(480, 720);
  const sentences = random.shuffled(photos).slice(0, 12);
  const height = Math.round(width * random.between(...recipe.heights));
  const canvas = new Canvas(
    random,
    width,
    height,
    sentences.flatMap(({ captions }) => captions[0].trim()),
  );
  recipe.design(canvas, `data:image/jpeg;base64,${(await photo.jpeg().toBuffer()).toString("base64")}`);
  return finish(sharp(canvas.toSvg()), canvas.written.join(" "));
}
