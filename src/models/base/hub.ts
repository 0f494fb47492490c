/** Gets the base models' files, from the hub or from a local folder, and checks them against the lock. */
import { range } from "es-toolkit";
import lock from "../../../models/lock.json" with { type: "json" };

export type ModelRole = keyof typeof lock;
export type HubFile = keyof (typeof lock)[ModelRole]["files"];
export type Bytes = Uint8Array<ArrayBuffer>;
export type Source = (role: ModelRole, file: HubFile) => Promise<Bytes>;
export type ReadHubFile = (file: HubFile) => Promise<Bytes>;

/** Named files: a folder on disk, or the browser's cache. */
export interface FileStore {
  has(name: string): Promise<boolean>;
  get(name: string): Promise<Bytes>;
  put(name: string, bytes: Bytes): Promise<void>;
  delete(name: string): Promise<void>;
}

const HUB = "https://huggingface.co";
const PART_BYTES = 16 * 2 ** 20;
const PART_TIMEOUT_MS = 600_000;

export const modelId = (role: ModelRole): string => `${lock[role].name}@${lock[role].revision}`;

export const downloadBytes = (role: ModelRole): number =>
  Object.values(lock[role].files).reduce((total, { bytes }) => total + bytes, 0);

/** Downloads in parts that wait in the store, so an interrupted download goes on where it stopped. */
export function hubSource(store: FileStore, onBytes: (count: number) => void, hub = HUB): Source {
  return async (role, file) => {
    const { name, revision, files } = lock[role];
    const whole = new Uint8Array(files[file].bytes);
    const parts = range(0, whole.length, PART_BYTES).map((start) => ({ start, key: `${revision}-${file}.${start}` }));
    for (const { start, key } of parts) {
      const length = Math.min(PART_BYTES, whole.length - start);
      if (!(await store.has(key))) {
        await store.put(key, await fetchPart(`${hub}/${name}/resolve/${revision}/${file}`, start, length));
      }
      whole.set(await store.get(key), start);
      onBytes(length);
    }
    await Promise.all(parts.map(({ key }) => store.delete(key)));
    return verified(role, file, whole);
  };
}

async function fetchPart(url: string, start: number, length: number): Promise<Bytes> {
  const headers = { Range: `bytes=${start}-${start + length - 1}` };
  try {
    const response = await fetch(url, { headers, credentials: "omit", signal: AbortSignal.timeout(PART_TIMEOUT_MS) });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (bytes.length !== length) throw new Error(`${bytes.length} bytes came instead of ${length}`);
    return bytes;
  } catch (cause) {
    throw new Error(`Could not download ${url}: ${(cause as Error).message}. Try again to resume.`, { cause });
  }
}

/** Picks files by name and size, so the folder may be laid out in any way. */
export function folderSource(files: File[]): Source {
  return async (role, file) => {
    const { name, revision, files: expected } = lock[role];
    const found = files.find((candidate) => candidate.name === file && candidate.size === expected[file].bytes);
    if (!found) throw new Error(`The folder holds no ${file} of ${name} at revision ${revision}.`);
    return verified(role, file, new Uint8Array(await found.arrayBuffer()));
  };
}

export async function sha256(bytes: BufferSource): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function verified(role: ModelRole, file: HubFile, bytes: Bytes): Promise<Bytes> {
  if ((await sha256(bytes)) === lock[role].files[file].sha256) return bytes;
  throw new Error(`${file} of ${lock[role].name} is damaged: its SHA-256 hash is not the pinned one.`);
}
