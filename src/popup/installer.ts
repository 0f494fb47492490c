/** A worker that gets the base models and builds their packs, for store packages. */
import { expose } from "comlink";
import { sumBy } from "es-toolkit";
import { privateShelf } from "../browser/model-files.ts";
import { downloadBytes, folderSource, hubSource } from "../models/hub.ts";
import { install, isInstalled, ROLES } from "../models/packs.ts";

async function installAll(files: File[] | undefined, onProgress: (share: number) => void): Promise<void> {
  let received = 0;
  const advance = (bytes: number): void => onProgress((received += bytes) / sumBy(ROLES, downloadBytes));
  for (const role of ROLES) {
    if (await isInstalled(role, privateShelf)) advance(downloadBytes(role));
    else await install(role, files ? folderSource(files) : hubSource(privateShelf, advance), privateShelf);
  }
}

export type Installer = typeof installAll;
expose(installAll);
