/** A worker that gets the base models and builds their packs, for store packages. */
import { expose } from "comlink";
import { sumBy } from "es-toolkit";
import { privateStore } from "../../browser/model-files.ts";
import { downloadBytes, folderSource, hubSource } from "../../models/base/hub.ts";
import { install, missingRoles } from "../../models/packs.ts";

async function installAll(files: File[] | undefined, onProgress: (share: number) => void): Promise<void> {
  const roles = await missingRoles(privateStore);
  let received = 0;
  const advance = (bytes: number): void => onProgress((received += bytes) / sumBy(roles, downloadBytes));
  for (const role of roles)
    await install(role, files ? folderSource(files) : hubSource(privateStore, advance), privateStore);
}

export type Installer = typeof installAll;
expose(installAll);
