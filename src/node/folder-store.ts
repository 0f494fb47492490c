import { retry } from "es-toolkit";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import type { FileStore } from "../models/base/hub.ts";

/** On Windows a virus scanner holds a new file for a moment, and it can be neither renamed nor deleted. */
const whenFree = (change: () => Promise<void>): Promise<void> =>
  retry(change, {
    retries: 20,
    delay: 500,
    shouldRetry: (error) => ["EPERM", "EBUSY"].includes((error as NodeJS.ErrnoException).code!),
  });

export function folderStore(folder: string): FileStore {
  const at = (name: string): string => path.join(folder, name);
  return {
    has: async (name) => existsSync(at(name)),
    get: (name) => readFile(at(name)),
    list: async () => (existsSync(folder) ? readdir(folder) : []),
    delete: (name) => whenFree(() => rm(at(name), { force: true })),
    async put(name, bytes) {
      await mkdir(path.dirname(at(name)), { recursive: true });
      // Renaming is atomic, so an interrupted run leaves no half file under the real name.
      const draft = `${at(name)}.${process.pid}.draft`;
      await writeFile(draft, bytes);
      await whenFree(() => rename(draft, at(name)));
    },
  };
}
