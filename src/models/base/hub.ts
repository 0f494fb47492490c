/** The base models' files on the hub, as the lock pins them. */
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

export const filesOf = (role: ModelRole): HubFile[] => Object.keys(lock[role].files) as HubFile[];

export async function sha256(bytes: BufferSource): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export const isPinned = async (role: ModelRole, file: HubFile, bytes: Bytes): Promise<boolean> =>
  (await sha256(bytes)) === pinOf(role, file).sha256;
