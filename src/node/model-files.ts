import envPaths from "env-paths";
import { memoize } from "es-toolkit";
import { openAsBlob } from "node:fs";
import { readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { FROM_PACKAGES, roleOf, type ModelFiles, type PackedRole, type PackName } from "../models/base/files.ts";
import { downloadBytes, folderSource, hubSource, type ModelRole, type Source } from "../models/base/hub.ts";
import { install, isInstalled, removeOutdated, storedName } from "../models/packs.ts";
import { folderStore } from "./folder-store.ts";
import { Progress } from "./progress.ts";

export const PATHS = envPaths("altogether", { suffix: "" });
export const CACHE = process.env.ALTOGETHER_CACHE ?? PATHS.cache;
export const TRAINED_FOLDER = fileURLToPath(new URL("../../models", import.meta.url));

const packFolder = path.join(CACHE, "packs");
const packs = folderStore(packFolder);

/** Files of one model are often asked for together, and must share one download. */
const ensureInstalled = memoize(async (role: PackedRole): Promise<void> => {
  if (await isInstalled(role, packs)) return;
  await removeOutdated(packs);
  await install(role, await sourceOf(role), packs);
});

/** Where a model file is, after downloading and building it if need be. */
export async function modelPath(name: Parameters<ModelFiles>[0]): Promise<string> {
  if (name in FROM_PACKAGES) {
    const [library, file] = FROM_PACKAGES[name];
    return path.join(path.dirname(createRequire(import.meta.url).resolve(library)), file);
  }
  const role = roleOf(name);
  if (!role) return path.join(TRAINED_FOLDER, name);
  await ensureInstalled(role);
  return path.join(packFolder, storedName(name as PackName));
}

export const modelFiles: ModelFiles = async (name) => {
  const { dir, base } = path.parse(await modelPath(name));
  return folderStore(dir).get(base);
};

export async function sourceOf(role: ModelRole): Promise<Source> {
  const folder = process.env.ALTOGETHER_MODELS;
  if (!folder) {
    const progress = new Progress(`Downloading the ${role} (MB)`, downloadBytes(role) / 1e6);
    return hubSource(packs, (bytes) => progress.advance(bytes / 1e6), process.env.HF_ENDPOINT);
  }
  const names = (await readdir(folder, { recursive: true })).filter((name) => /\.(json|safetensors)$/.test(name));
  const open = async (name: string): Promise<File> =>
    new File([await openAsBlob(path.join(folder, name))], path.basename(name));
  return folderSource(await Promise.all(names.map(open)));
}
