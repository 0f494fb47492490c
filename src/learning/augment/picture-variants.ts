/** Changed copies of a picture. */
import { range } from "es-toolkit";
import { crop } from "../../image/framing.ts";
import { WHOLE, type Box } from "../../image/geometry.ts";
import { resize, type Picture } from "../../image/picture.ts";
import type { PictureVariantKind } from "../../shared/correction.ts";
import { Random } from "../../shared/random.ts";

/** For a point of the new picture, the point of the old one that it shows. Both are fractions. */
type Warp = (x: number, y: number) => [number, number];

const WARPS: Record<Exclude<PictureVariantKind, "blur">, (random: Random, aspect: number) => Warp> = {
  flip: () => (x, y) => [1 - x, y],
  rotation(random, aspect) {
    const angle = random.pick([-1, 1]) * random.between(0.1, 0.25);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return (x, y) => [
      0.5 + (x - 0.5) * cos - ((y - 0.5) * sin) / aspect,
      0.5 + (x - 0.5) * sin * aspect + (y - 0.5) * cos,
    ];
  },
  optical(random) {
    const bulge = random.pick([-1, 1]) * random.between(0.2, 0.4);
    return (x, y) => {
      const scale = 1 + bulge * ((x - 0.5) ** 2 + (y - 0.5) ** 2);
      return [0.5 + (x - 0.5) * scale, 0.5 + (y - 0.5) * scale];
    };
  },
  grid(random) {
    const cells = 4;
    const [across, down] = range(2).map(() => {
      const knots = range(cells + 1).map((knot) => (knot + (knot % cells ? random.between(-0.25, 0.25) : 0)) / cells);
      return (position: number): number => {
        const cell = Math.min(cells - 1, Math.floor(position * cells));
        return knots[cell] + (position * cells - cell) * (knots[cell + 1] - knots[cell]);
      };
    });
    return (x, y) => [across(x), down(y)];
  },
};

export function changePicture(picture: Picture, kind: PictureVariantKind, seed: number): Picture {
  const random = new Random(seed);
  const { width, height } = picture;
  if (kind !== "blur") return warped(picture, WARPS[kind](random, width / height));
  const scale = Math.min(1, random.between(90, 140) / Math.max(width, height));
  const small = resize(picture, Math.ceil(width * scale), Math.ceil(height * scale));
  return resize(small, width, height);
}

function warped({ width, height, data }: Picture, warp: Warp): Picture {
  const [from, to] = [new Uint32Array(data.buffer, data.byteOffset, width * height), new Uint32Array(width * height)];
  const nearest = (position: number, size: number): number =>
    Math.min(size - 1, Math.max(0, Math.floor(position * size)));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [u, v] = warp((x + 0.5) / width, (y + 0.5) / height);
      to[y * width + x] = from[nearest(v, height) * width + nearest(u, width)];
    }
  }
  return { width, height, data: new Uint8ClampedArray(to.buffer) };
}

/** CutMix: pastes the part of `source` under `box` into a corner of `target`. */
export function paste(source: Picture, box: Box, target: Picture, seed: number): Picture {
  const random = new Random(seed);
  const object = crop(source, box);
  const scale = 0.45 * Math.min(target.width / object.width, target.height / object.height);
  const patch = resize(object, Math.ceil(object.width * scale), Math.ceil(object.height * scale), WHOLE);
  const [left, top] = [random.pick([0, target.width - patch.width]), random.pick([0, target.height - patch.height])];
  const data = target.data.slice();
  for (const y of range(patch.height)) {
    data.set(
      patch.data.subarray(y * patch.width * 4, (y + 1) * patch.width * 4),
      ((top + y) * target.width + left) * 4,
    );
  }
  return { ...target, data };
}
