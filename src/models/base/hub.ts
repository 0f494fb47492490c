/** Gets the base models' files, from the hub or from a local folder, and checks them against the lock. */
import { range } from "es-toolkit";
import lock from "../../../models/lock.json" with { type: "json" };

export type ModelRole = keyof typeof lock;
/** A file's name on the hub. Where only a part of it is needed, "#" and a name for that part follow. */
export type HubFile = { [Role in ModelRole]: keyof (typeof lock)[Role]["files"] }[ModelRole];
export type Bytes = Uint8Array<ArrayBuffer>;
export type Source = (role: ModelRole, file: HubFile) => Promise<Bytes>;
export type ReadHubFile = (file: HubFile) => Promise<Bytes>;

/** Named files: a folder on disk, or the browser's cache. */
export interface FileStore {
  has(name: string): Promise<boolean>;
  get(name: string): Promise<Bytes>;
  put(name: string, bytes: Bytes): Promise<void>;
  delete(name: string): Promise<void>;
  list(): Promise<string[]>;
}

const HUB = "https://huggingface.co";
const PART_BYTES = 16 * 2 ** 20;
const PART_TIMEOUT_MS = 600_000;

export const modelId = (role: ModelRole): string => `${lock[role].name}@${lock[role].revision}`;

interface Pin {
  bytes: number;
  sha256: string;
  /** For a part: where it starts, and the size of the whole file. */
  start?: number;
  fileBytes?: number;
}

export function pinOf(role: ModelRole, file: HubFile): Required<Pin> & { path: string } {
  const pin = (lock[role].files as Record<string, Pin>)[file];
  return { start: 0, fileBytes: pin.bytes, path: file.split("#")[0], ...pin };
}

export const downloadBytes = (role: ModelRole): number =>
  Object.values(lock[role].files).reduce((total, { bytes }) => total + bytes, 0);

/** Downloads in parts that wait in the store, so an interrupted download goes on where it stopped. */
export function hubSource(store: FileStore, onBytes: (count: number) => void, hub = HUB): Source {
  return async (role, file) => {
    const [{ name, revision }, pin] = [lock[role], pinOf(role, file)];
    const whole = new Uint8Array(pin.bytes);
    const parts = range(0, whole.length, PART_BYTES).map((start) => ({ start, key: `${revision}-${file}.${start}` }));
    for (const { start, key } of parts) {
      const length = Math.min(PART_BYTES, whole.length - start);
      if (!(await store.has(key))) {
        await store.put(
          key,
          await fetchPart(`${hub}/${name}/resolve/${revision}/${pin.path}`, pin.start + start, length),
        );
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
    const [{ name, revision }, { path, start, bytes, fileBytes }] = [lock[role], pinOf(role, file)];
    const found = files.find((candidate) => candidate.name === path && candidate.size === fileBytes);
    if (!found) throw new Error(`The folder holds no ${path} of ${name} at revision ${revision}.`);
    return verified(role, file, new Uint8Array(await found.slice(start, start + bytes).arrayBuffer()));
  };
}

export async function sha256(bytes: BufferSource): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function verified(role: ModelRole, file: HubFile, bytes: Bytes): Promise<Bytes> {
  if ((await sha256(bytes)) === pinOf(role, file).sha256) return bytes;
  throw new Error(`${file} of ${lock[role].name} is damaged: its SHA-256 hash is not the pinned one.`);
}
