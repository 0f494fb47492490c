import { roleOf, type ModelFiles, type PackName } from "../models/base/files.ts";
import type { FileStore } from "../models/base/hub.ts";
import { storedName } from "../models/packs.ts";
import { failure } from "../shared/failure.ts";

const fileNamed = async (name: string, create = false): Promise<FileSystemFileHandle> =>
  (await navigator.storage.getDirectory()).getFileHandle(name, { create });

/** Where a store package keeps the packs that its first-run page builds. */
export const privateStore: FileStore = {
  // A write that was cut short leaves an empty file.
  has: (name) =>
    fileNamed(name).then(
      async (handle) => (await handle.getFile()).size > 0,
      () => false,
    ),
  get: async (name) => new Uint8Array(await (await (await fileNamed(name)).getFile()).arrayBuffer()),
  list: async () => Array.fromAsync((await navigator.storage.getDirectory()).keys()),
  delete: async (name) => (await navigator.storage.getDirectory()).removeEntry(name),
  async put(name, bytes) {
    const stream = await (await fileNamed(name, true)).createWritable();
    await stream.write(bytes);
    await stream.close();
  },
};

/** Set by the build: false in store packages. */
declare const PACKS_BUNDLED: boolean;
export const packsBundled = PACKS_BUNDLED;

export const modelFiles: ModelFiles = async (name) => {
  try {
    if (roleOf(name) && !packsBundled) return await privateStore.get(storedName(name as PackName));
    return new Uint8Array(await (await fetch(`/models/${name}`)).arrayBuffer());
  } catch (error) {
    throw failure("failModelMissing", error);
  }
};
