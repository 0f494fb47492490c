import type { Picture } from "./picture.ts";

/** In pixels. It must lie wholly on the sheet. */
export interface Cutting {
  picture: Picture;
  left: number;
  top: number;
}

/** A white sheet with these pasted on it. */
export function pasted(width: number, height: number, cuttings: Cutting[]): Picture {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (const { picture, left, top } of cuttings) {
    const row = picture.width * 4;
    for (let y = 0; y < picture.height; y++)
      data.set(picture.data.subarray(y * row, (y + 1) * row), ((top + y) * width + left) * 4);
  }
  return { width, height, data };
}
