/** Every change to the user's corrections. Each outdates what was learned from that one alone, in the same transaction. */
import { outdated, touched, type StoredCorrection } from "../learning/store.ts";
import { failure } from "../shared/failure.ts";
import { atomically, database, indexed } from "./database.ts";

export interface WithPicture {
  correction: StoredCorrection;
  jpeg: Blob;
}

export function putCorrections(items: WithPicture[]): Promise<void> {
  return atomically(async () => {
    for (const { correction } of items) await replace(correction);
    await database.pictures.bulkPut(items.map(({ correction: { id }, jpeg }) => ({ id, jpeg })));
  });
}

/** Gives the record as it now stands. Nothing is written if `change` gives back the very same one. */
export function changeCorrection(
  id: string,
  change: (stored: StoredCorrection) => StoredCorrection,
): Promise<StoredCorrection> {
  return atomically(async () => {
    const stored = await database.corrections.get(id);
    if (!stored) throw failure("failDeleted");
    const changed = change(stored);
    if (changed !== stored) await replace(touched(changed));
    return changed;
  });
}

async function replace(correction: StoredCorrection): Promise<void> {
  const lesson = await database.lessons.get(correction.id);
  if (lesson) await database.lessons.put(outdated(lesson, correction));
  await database.corrections.put(indexed(correction));
}

/** Gives what it deleted, which `putCorrections` brings back. */
export function deleteCorrection(id: string): Promise<WithPicture[]> {
  return atomically(async () => {
    const [correction, picture] = [await database.corrections.get(id), await database.pictures.get(id)];
    // CutMix variants quote their partner's caption.
    for (const other of await database.corrections.where("partners").equals(id).toArray())
      await replace(touched({ ...other, variants: other.variants!.filter(({ partner }) => partner !== id) }));
    await Promise.all(database.tables.map((table) => table.delete(id)));
    if (!(await database.corrections.count())) await deleteAllCorrections();
    return correction && picture ? [{ correction, jpeg: picture.jpeg }] : [];
  });
}

export function deleteAllCorrections(): Promise<void> {
  return atomically(async () => void (await Promise.all(database.tables.map((table) => table.clear()))));
}
