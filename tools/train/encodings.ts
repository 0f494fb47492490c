import { once } from "es-toolkit";
import { Lexicon } from "../../src/english/lexicon.ts";
import type { Picture } from "../../src/image/picture.ts";
import { parseJson, weightsOf } from "../../src/models/base/files.ts";
import type { Encoding } from "../../src/models/base/vision-language.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { Progress } from "../../src/node/progress.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import type { Weights } from "../../src/onnx/tensor.ts";
import { showsPeople, viewOfPhoto, type AnyPhoto, type WildPicture } from "../data/dataset.ts";
import { splitsOf } from "../data/splits.ts";
import { closeUps } from "./close-ups.ts";
import { modelCaptioned } from "./teacher-captions.ts";
import type { TrainingRun } from "./training-run.ts";

/** The distilled tower's encodings, kept on disk under its version. */
export class Encodings {
  private readonly encoder = once(async () => {
    const student = await weightsOf(modelFiles, "student.safetensors");
    return CAPTIONER.loadEncoder(nodeRuntime, modelFiles, student);
  });

  private constructor(
    private readonly run: TrainingRun,
    private readonly version: string,
  ) {}

  static async open(run: TrainingRun): Promise<Encodings> {
    return new Encodings(run, await run.versionOf("student.safetensors"));
  }

  async of(id: string, picture: () => Promise<Picture>): Promise<Encoding> {
    const encode = async (): Promise<Weights> => ({ ...(await (await this.encoder()).encode(await picture(), "low")) });
    const { patches, tokens } = await this.run.cached(`student-${this.version}/${id}`, encode);
    return { patches, tokens };
  }

  /** Stands in for the photos of which we have no pixels. */
  blank(): Promise<Encoding> {
    return this.of("grey", async () => ({ width: 1, height: 1, data: new Uint8ClampedArray([128, 128, 128, 255]) }));
  }

  ofPhoto(photo: AnyPhoto | WildPicture): Promise<Encoding> {
    return this.of(photo.id, () => viewOfPhoto(photo));
  }
}

export function trainingPhotos({ data }: TrainingRun): AnyPhoto[] {
  const { coco, entities } = splitsOf(data).training;
  return [...coco, ...entities];
}

/** Nine in ten of our photos show people, against half of COCO's, so the others count several times. */
export function rebalanced(photos: AnyPhoto[], times: number): AnyPhoto[] {
  return photos.flatMap((photo) => Array<AnyPhoto>("boxes" in photo && !showsPeople(photo) ? times : 1).fill(photo));
}

export async function encodePhotos(run: TrainingRun): Promise<void> {
  const encodings = await Encodings.open(run);
  const photos = [...trainingPhotos(run), ...(await modelCaptioned(run)), ...closeUps(run)];
  const progress = new Progress("Encoding photos", photos.length);
  for (const photo of photos) await encodings.ofPhoto(photo).then(() => progress.advance());
}

export const loadLexicon = async (): Promise<Lexicon> => new Lexicon(parseJson(await modelFiles("lexicon.json")));
