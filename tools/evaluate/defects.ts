/** The warnings for someone about to post a photo. */
import { compact } from "es-toolkit";
import type { Picture } from "../../src/image/picture.ts";
import { each } from "../../src/node/progress.ts";
import { DEFECTS } from "../../src/shared/description.ts";
import { Random } from "../../src/shared/random.ts";
import { blurred } from "../data/altered.ts";
import { pictureOf } from "../data/dataset.ts";
import { framingsOf } from "../data/framings.ts";
import { percent, printTable, type TableRow } from "../metrics/report.ts";
import type { Evaluation } from "./evaluation.ts";

const PHOTOS = 30;

export async function evaluateDefects({ data, describer, limit }: Evaluation): Promise<void> {
  const random = new Random(1);
  const photos = data.coco("stream").slice(0, Math.min(PHOTOS, limit));
  const framings = compact(data.coco("stream").map((photo) => framingsOf(photo, random))).slice(0, photos.length);
  const sets: Record<string, (() => Promise<Picture>)[]> = {
    "As they are": photos.map((photo) => () => pictureOf(photo)),
    "Blurred by 2 to 6 px": photos.map((photo) => () => blurred(photo.file!, random.between(2, 6), random)),
    "Cropped above the head": framings.map((framing) => () => pictureOf(framing.whole)),
    "Cropped through the head": framings.map((framing) => () => pictureOf(framing.cut)),
  };
  const rows: TableRow[] = [];
  for (const [name, pictures] of Object.entries(sets)) {
    const found = await each(
      name,
      pictures,
      async (picture) => (await describer.analyse(await picture())).appearance.defects,
    );
    const shares = DEFECTS.map((defect) => [`${defect} %`, percent(found.map((own) => own.includes(defect)))]);
    rows.push({ Photos: name, Count: found.length, ...Object.fromEntries(shares) });
  }
  printTable("Warnings", rows);
}
