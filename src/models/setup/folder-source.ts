import lock from "../../../models/lock.json" with { type: "json" };
import { isPinned, pinOf, type Source } from "../base/hub.ts";
import { SetupError } from "./notice.ts";

/** Picks files by size and hash, not by name, since a Hugging Face cache names them by their hashes. */
export function folderSource(files: Blob[]): Source {
  return async (role, file) => {
    const { path, start, bytes, fileBytes } = pinOf(role, file);
    for (const candidate of files.filter(({ size }) => size === fileBytes)) {
      const content = new Uint8Array(await candidate.slice(start, start + bytes).arrayBuffer());
      if (await isPinned(role, file, content)) return content;
    }
    throw new SetupError(["setupNotInFolder", path, lock[role].name]);
  };
}
