import { roleOf, type ModelFiles, type PackedRole, type PackName } from "../models/base/files.ts";
import type { FileStore } from "../models/base/hub.ts";
import { ESSENTIAL, isInstalled, missingRoles, storedName } from "../models/packs.ts";
import { codeOf, failure } from "../shared/failure.ts";
import type { Augmentation } from "../shared/settings.ts";

const fileNamed = async (name: string, create = false): Promise<FileSystemFileHandle> =>
  (await navigator.storage.getDirectory()).getFileHandle(name, { create });

/** The packs that the extension builds itself: the rewriter's, and in a store package all of them. */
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
const isBundled = (role: PackedRole): boolean => PACKS_BUNDLED && ESSENTIAL.includes(role);

/** Those of the models that the user has yet to get. */
export const stillToGet = (roles: PackedRole[]): Promise<PackedRole[]> =>
  missingRoles(
    roles.filter((role) => !isBundled(role)),
    privateStore,
  );

/** Reworded captions may be switched on before their model has been fetched. */
export const availableKinds = async (kinds: Augmentation[]): Promise<Augmentation[]> =>
  (await isInstalled("rewriter", privateStore)) ? kinds : kinds.filter((kind) => kind !== "text");

export const modelFiles: ModelFiles = async (name) => {
  const role = roleOf(name);
  try {
    if (role && !isBundled(role)) return await privateStore.get(storedName(name as PackName));
    return new Uint8Array(await (await fetch(`/models/${name}`)).arrayBuffer());
  } catch (error) {
    throw failure(codeOf(error) === "failNoMemory" ? "failNoMemory" : "failModelMissing", error);
  }
};
