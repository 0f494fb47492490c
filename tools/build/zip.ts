import { zipSync, type Zippable } from "fflate";
import { glob, readFile, writeFile } from "node:fs/promises";
import path from "node:path";

/** Archives the files under `root` that match the patterns. */
export async function writeZip(archive: string, root: string, patterns: string[]): Promise<void> {
  const entries: Zippable = {};
  for await (const entry of glob(patterns, { cwd: root, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = path.resolve(root, entry.parentPath, entry.name);
    const name = path.relative(root, file).replaceAll(path.sep, "/");
    // Most of a package is compressed already, and trying again would take most of the time.
    entries[name] = [await readFile(file), { level: name.endsWith(".gz") ? 0 : 6 }];
  }
  await writeFile(archive, zipSync(entries));
}
