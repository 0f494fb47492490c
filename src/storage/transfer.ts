/** Export and import. An import is checked whole before anything is written. */
import { orderBy } from "es-toolkit";
import { pictureFrom } from "../browser/canvas.ts";
import type { Picture } from "../image/picture.ts";
import { fingerprintOf } from "../learning/exact/fingerprint.ts";
import { findExactMatch, type KnownPictures } from "../learning/exact/match.ts";
import type { StoredCorrection } from "../learning/store.ts";
import { failure } from "../shared/failure.ts";
import { utf8Of } from "../shared/utf8.ts";
import { putCorrections, type WithPicture } from "./corrections.ts";
import { databaseStore } from "./database-store.ts";
import { database } from "./database.ts";
import { MAX_EXPORT_BYTES, readExport, writeExport, type ExportedCorrection } from "./export-format.ts";

export async function exportCorrections(): Promise<Blob> {
  const corrections: ExportedCorrection[] = [];
  for (const correction of await database.corrections.orderBy("createdAt").toArray()) {
    const { jpeg } = (await database.pictures.get(correction.id))!;
    const bytes = new Uint8Array(await jpeg.arrayBuffer());
    corrections.push({ ...correction, picture: `data:image/jpeg;base64,${bytes.toBase64()}` });
  }
  return new Blob([writeExport(corrections)], { type: "application/json" });
}

/** A picture keeps one correction: the one that was edited last, here or in the file. */
export async function importCorrections(file: Blob): Promise<{ added: number; skipped: number }> {
  if (file.size > MAX_EXPORT_BYTES) throw failure("failExportTooLarge");
  const text = utf8Of(await file.arrayBuffer());
  if (text === undefined) throw failure("failNotUtf8");
  const all = readExport(text);
  const fresh = new Map<string, WithPicture>();
  const known: KnownPictures<StoredCorrection> = {
    near: async (shade) => [
      ...(await databaseStore.near(shade)),
      ...[...fresh.values()].map(({ correction }) => correction),
    ],
    pictureOf: (id) => (fresh.has(id) ? pictureFrom(fresh.get(id)!.jpeg) : databaseStore.pictureOf(id)),
  };
  for (const { picture: address, ...correction } of orderBy(all, ["updatedAt"], ["desc"])) {
    const sameId = fresh.get(correction.id)?.correction ?? (await databaseStore.get(correction.id));
    if (sameId && sameId.updatedAt >= correction.updatedAt) continue;
    const { jpeg, picture } = await decoded(address);
    const here = sameId ?? (await findExactMatch({ picture, text: async () => correction.imageText }, known));
    if (here && here.updatedAt >= correction.updatedAt) continue;
    const { id } = here ?? correction;
    fresh.set(id, { jpeg, correction: { ...correction, id, fingerprint: fingerprintOf(picture) } });
  }
  await putCorrections([...fresh.values()]);
  return { added: fresh.size, skipped: all.length - fresh.size };
}

async function decoded(address: string): Promise<{ jpeg: Blob; picture: Picture }> {
  try {
    const jpeg = await (await fetch(address)).blob();
    return { jpeg, picture: await pictureFrom(jpeg) };
  } catch (error) {
    throw failure("failDamagedExport", error);
  }
}
