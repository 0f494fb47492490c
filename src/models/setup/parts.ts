/** A download waits in the store in parts, so that nothing is fetched twice, whenever the work is cut short. */
import { filterAsync, range, sumBy } from "es-toolkit";
import lock from "../../../models/lock.json" with { type: "json" };
import { filesOf, isPinned, pinOf, type FileStore, type HubFile, type ModelRole, type Source } from "../base/hub.ts";
import { SetupError } from "./notice.ts";

const PART_BYTES = 16 * 2 ** 20;

export interface Part {
  /** Its name in the store. */
  name: string;
  start: number;
  length: number;
}

export function partsOf(role: ModelRole, file: HubFile): Part[] {
  const { bytes } = pinOf(role, file);
  return range(0, bytes, PART_BYTES).map((start) => ({
    name: `${lock[role].revision}-${file}.${start}`,
    start,
    length: Math.min(PART_BYTES, bytes - start),
  }));
}

export const allParts = (roles: ModelRole[]): Part[] =>
  roles.flatMap((role) => filesOf(role).flatMap((file) => partsOf(role, file)));

export const missingParts = (parts: Part[], store: FileStore): Promise<Part[]> =>
  filterAsync(parts, async ({ name }) => !(await store.has(name)));

export const bytesIn = (parts: Part[]): number => sumBy(parts, ({ length }) => length);

export const megabytesToFetch = async (roles: ModelRole[], store: FileStore): Promise<number> =>
  Math.ceil(bytesIn(await missingParts(allParts(roles), store)) / 1e6);

/** Reads files whose parts have all come. */
export function partsSource(store: FileStore): Source {
  return async (role, file) => {
    const [parts, whole] = [partsOf(role, file), new Uint8Array(pinOf(role, file).bytes)];
    for (const { name, start, length } of parts) whole.set((await store.get(name)).subarray(0, length), start);
    if (await isPinned(role, file, whole)) return whole;
    await Promise.all(parts.map(({ name }) => store.delete(name)));
    throw new SetupError(["setupDamaged", lock[role].name]);
  };
}
