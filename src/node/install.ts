/** Gets base models into a folder of packs, from the hub or from the folder that ALTOGETHER_MODELS names. */
import { noop } from "es-toolkit";
import { openAsBlob } from "node:fs";
import { mkdir, readdir, stat } from "node:fs/promises";
import path from "node:path";
import lockfile from "proper-lockfile";
import type { PackedRole } from "../models/base/files.ts";
import type { FileStore, ModelRole, Source } from "../models/base/hub.ts";
import { install, missingRoles, removeOutdated } from "../models/packs.ts";
import { download } from "../models/setup/download.ts";
import { folderSource } from "../models/setup/folder-source.ts";
import { noticeOf, SetupError, wordsOf, type Report } from "../models/setup/notice.ts";
import { megabytesToFetch, partsSource } from "../models/setup/parts.ts";
import { folderStore } from "./folder-store.ts";
import { hubFromEnvironment, throughProxy } from "./hub.ts";

/** Building a pack blocks the thread that keeps the lock fresh. Losing the lock only doubles work, as writes are atomic. */
const LOCK = { stale: 120_000, onCompromised: noop };

const say: Report = (notice) => console.error(wordsOf(notice));

export async function installInto(folder: string, roles: PackedRole[]): Promise<void> {
  const store = folderStore(folder);
  const release = await lock(folder);
  try {
    const missing = await missingRoles(roles, store);
    if (!missing.length) return;
    await removeOutdated(store);
    await install(missing, await sourceOf(missing, store), store, say);
  } catch (error) {
    throw new SetupError(noticeOf(error));
  } finally {
    await release().catch(noop);
  }
}

export async function sourceOf(roles: ModelRole[], store: FileStore): Promise<Source> {
  if (process.env.ALTOGETHER_MODELS) return folderSource(await filesUnder(process.env.ALTOGETHER_MODELS));
  const [hub, megabytes] = [hubFromEnvironment(), await megabytesToFetch(roles, store)];
  if (megabytes) say(["setupSize", megabytes, new URL(hub.address).host]);
  await throughProxy(() => download(roles, store, say, hub));
  return partsSource(store);
}

/** A second command waits for the first, instead of fetching the same files. */
async function lock(folder: string): Promise<() => Promise<void>> {
  await mkdir(folder, { recursive: true });
  return lockfile.lock(folder, LOCK).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ELOCKED") throw error;
    say(["setupWaiting"]);
    return lockfile.lock(folder, { ...LOCK, retries: { forever: true, minTimeout: 100, maxTimeout: 1000 } });
  });
}

async function filesUnder(folder: string): Promise<Blob[]> {
  const files: Blob[] = [];
  for (const name of await readdir(folder, { recursive: true })) {
    const file = path.join(folder, name);
    // A cache can hold links to files that are gone.
    if ((await stat(file).catch(noop))?.isFile()) files.push(await openAsBlob(file));
  }
  return files;
}
