import envPaths from "env-paths";
import { memoize } from "es-toolkit";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { FROM_PACKAGES, roleOf, type ModelFiles, type PackedRole, type PackName } from "../models/base/files.ts";
import type { ModelRole, Source } from "../models/base/hub.ts";
import { ESSENTIAL, missingRoles, storedName } from "../models/packs.ts";
import { folderStore } from "./folder-store.ts";

export const PATHS = envPaths("altogether", { suffix: "" });
export const CACHE = process.env.ALTOGETHER_CACHE ?? PATHS.cache;
export const TRAINED_FOLDER = fileURLToPath(new URL("../../models", import.meta.url));

const packFolder = path.join(CACHE, "packs");
const packs = folderStore(packFolder);

/** Loaded only when it is needed, so that the libraries for downloading do not slow every start. */
const installer = (): Promise<typeof import("./install.ts")> => import("./install.ts");

const REWRITER: PackedRole[] = ["rewriter"];

/** Files are often asked for together, and must share one download, whose whole size is said first. */
const ensureInstalled = memoize(async (roles: PackedRole[]): Promise<void> => {
  if ((await missingRoles(roles, packs)).length) await (await installer()).installInto(packFolder, roles);
});

/** Where a model file is, after downloading and building it if need be. */
export async function modelPath(name: Parameters<ModelFiles>[0]): Promise<string> {
  if (name in FROM_PACKAGES) {
    const [library, file] = FROM_PACKAGES[name];
    return path.join(path.dirname(createRequire(import.meta.url).resolve(library)), file);
  }
  const role = roleOf(name);
  if (!role) return path.join(TRAINED_FOLDER, name);
  await ensureInstalled(ESSENTIAL.includes(role) ? ESSENTIAL : REWRITER);
  return path.join(packFolder, storedName(name as PackName));
}

export const modelFiles: ModelFiles = async (name) => {
  const { dir, base } = path.parse(await modelPath(name));
  return folderStore(dir).get(base);
};

export const sourceOf = async (role: ModelRole): Promise<Source> => (await installer()).sourceOf([role], packs);
