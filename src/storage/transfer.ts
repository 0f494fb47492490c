/** Export and import. An import is checked whole before anything is written. */
import { uniqBy } from "es-toolkit";
import { pictureFrom } from "../browser/canvas.ts";
import { fingerprintOf } from "../learning/exact/fingerprint.ts";
import { failure } from "../shared/failure.ts";
import { utf8Of } from "../shared/utf8.ts";
import { putCorrections, type WithPicture } from "./corrections.ts";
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

/** A correction that is here already is replaced only by a later version of itself. */
export async function importCorrections(file: Blob): Promise<{ added: number; skipped: number }> {
  if (file.size > MAX_EXPORT_BYTES) throw failure("failExportTooLarge");
  const text = utf8Of(await file.arrayBuffer());
  if (text === undefined) throw failure("failNotUtf8");
  const all = readExport(text);
  const fresh: WithPicture[] = [];
  for (const { picture, ...correction } of uniqBy(all, ({ id }) => id)) {
    const existing = await database.corrections.get(correction.id);
    if (existing && existing.updatedAt >= correction.updatedAt) continue;
    try {
      const jpeg = await (await fetch(picture)).blob();
      fresh.push({ jpeg, correction: { ...correction, fingerprint: fingerprintOf(await pictureFrom(jpeg)) } });
    } catch (error) {
      throw failure("failDamagedExport", error);
    }
  }
  await putCorrections(fresh);
  return { added: fresh.length, skipped: all.length - fresh.length };
}
