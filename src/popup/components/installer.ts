/** A worker that gets base models and builds their packs. Ending it cancels the work, and frees its lock. */
import { expose } from "comlink";
import { privateStore, stillToGet } from "../../browser/model-files.ts";
import type { PackedRole } from "../../models/base/files.ts";
import { install } from "../../models/packs.ts";
import { download } from "../../models/setup/download.ts";
import { folderSource } from "../../models/setup/folder-source.ts";
import { noticeOf, type Notice, type Report } from "../../models/setup/notice.ts";
import { partsSource } from "../../models/setup/parts.ts";

/** A second tab waits for the first, and then does only what is left. */
const LOCK = "installer";

/** Gives the reason if it fails, as an error would lose it on the way to the page. */
async function installAll(roles: PackedRole[], files: File[] | undefined, report: Report): Promise<Notice | void> {
  if ((await navigator.locks.query()).held?.some(({ name }) => name === LOCK)) report(["setupWaiting"]);
  return navigator.locks
    .request(LOCK, async () => {
      const missing = await stillToGet(roles);
      if (!files) await download(missing, privateStore, report);
      await install(missing, files ? folderSource(files) : partsSource(privateStore), privateStore, report);
    })
    .catch(noticeOf);
}

export type Installer = typeof installAll;
expose(installAll);
