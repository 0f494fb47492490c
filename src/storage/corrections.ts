/** Every change to the user's corrections. Each one drops what was learned from the old state in the same transaction. */
import type { StoredCorrection } from "../learning/store.ts";
import { atomically, database } from "./database.ts";

export interface WithPicture {
  correction: StoredCorrection;
  jpeg: Blob;
}

export function putCorrections(items: WithPicture[]): Promise<void> {
  return atomically(async () => {
    await unlearn(items.map(({ correction }) => correction.id));
    await database.corrections.bulkPut(items.map(({ correction }) => correction));
    await database.pictures.bulkPut(items.map(({ correction: { id }, jpeg }) => ({ id, jpeg })));
  });
}

/** New words outdate the variants, so they are made afresh. */
export function editCorrection(id: string, change: Pick<StoredCorrection, "caption" | "box" | "label">): Promise<void> {
  return revise(id, { box: undefined, label: undefined, ...change, variants: undefined });
}

export function rateVariants(id: string, variants: StoredCorrection["variants"]): Promise<void> {
  return revise(id, { variants });
}

function revise(id: string, change: Partial<StoredCorrection>): Promise<void> {
  return atomically(async () => {
    await unlearn([id]);
    await database.corrections.update(id, { ...change, updatedAt: Date.now() });
  });
}

/** Learning it again puts it back in the replay buffer, which it may have left. */
export function pinCorrection(id: string, pinned: boolean): Promise<void> {
  return atomically(async () => {
    await database.corrections.update(id, { pinned, updatedAt: Date.now() });
    await database.lessons.update(id, { outcome: "pending" });
  });
}

export function deleteCorrection(id: string): Promise<void> {
  return atomically(async () => {
    await unlearn([id]);
    await Promise.all([database.corrections.delete(id), database.pictures.delete(id)]);
  });
}

export function deleteAllCorrections(): Promise<void> {
  return atomically(async () => void (await Promise.all(database.tables.map((table) => table.clear()))));
}

/** A LoRA cannot forget one example, so it starts again from the others. */
async function unlearn(ids: string[]): Promise<void> {
  // CutMix variants quote their partner's caption.
  const quotes = ({ partner }: { partner?: string }): boolean => ids.includes(partner!);
  const quoting = database.corrections.filter(({ variants }) => Boolean(variants?.some(quotes)));
  const mended = await quoting.modify((other) => void (other.variants = other.variants!.filter((v) => !quotes(v))));
  const learned = await database.lessons.where("id").anyOf(ids).delete();
  if (!learned && !mended) return;
  await database.lessons.toCollection().modify({ outcome: "pending" });
  await database.training.update("current", { weights: undefined, replay: [], epoch: crypto.randomUUID() });
}
