import { once } from "es-toolkit";
import { modelFiles } from "../cli/model-files.ts";
import { nodeRuntime } from "../cli/node-runtime.ts";
import { Progress } from "../cli/progress.ts";
import { parseJson, weightsOf } from "../models/packs.ts";
import { Safetensors } from "../networks/safetensors.ts";
import type { Weights } from "../networks/tensor.ts";
import { Encoder, type Encoding } from "../pipeline/encoder.ts";
import { Lexicon } from "../pipeline/lexicon.ts";
import type { Picture } from "../pipeline/picture.ts";
import { closeUps } from "./close-ups.ts";
import { hasPixels, pictureOf, showsPeople, type AnyPhoto } from "./data.ts";
import type { Workbench } from "./workbench.ts";

/** The distilled tower's encodings, kept on disk under its version. */
export class Glances {
  private readonly encoder = once(async () => {
    const student = await weightsOf(modelFiles, "student.safetensors");
    return Encoder.load(nodeRuntime, new Safetensors(await modelFiles("vision.int8")), student);
  });

  private constructor(
    private readonly bench: Workbench,
    private readonly version: string,
  ) {}

  static async open(bench: Workbench): Promise<Glances> {
    return new Glances(bench, await bench.versionOf("student.safetensors"));
  }

  async of(id: string, picture: () => Promise<Picture>): Promise<Encoding> {
    const encode = async (): Promise<Weights> => ({ ...(await (await this.encoder()).glance(await picture())) });
    const { patches, tokens } = await this.bench.cached(`student-${this.version}/${id}`, encode);
    return { patches, tokens };
  }

  /** Stands in for the photos of which we have no pixels. */
  blank(): Promise<Encoding> {
    return this.of("grey", async () => ({ width: 1, height: 1, data: new Uint8ClampedArray([128, 128, 128, 255]) }));
  }

  ofPhoto(photo: AnyPhoto): Promise<Encoding> {
    return this.of(photo.id, () => pictureOf(photo));
  }
}

export function trainingPhotos({ data }: Workbench): AnyPhoto[] {
  return [...data.coco("train"), ...data.entities("train").filter(hasPixels)];
}

/** Nine in ten of our photos show people, against half of COCO's, so the others count several times. */
export function rebalanced(photos: AnyPhoto[], times: number): AnyPhoto[] {
  return photos.flatMap((photo) => Array<AnyPhoto>("boxes" in photo && !showsPeople(photo) ? times : 1).fill(photo));
}

export async function encodePhotos(bench: Workbench): Promise<void> {
  const glances = await Glances.open(bench);
  const photos = [...trainingPhotos(bench), ...closeUps(bench.data.coco("train"), bench.seed)];
  const progress = new Progress("Encoding photos", photos.length);
  for (const photo of photos) await glances.ofPhoto(photo).then(() => progress.advance());
}

export const loadLexicon = async (): Promise<Lexicon> => new Lexicon(parseJson(await modelFiles("lexicon.json")));
