/** Turns the hub's files into the int8 packs that the graphs read. */
import lock from "../../models/lock.json" with { type: "json" };
import { PACKS, roleOf, ROLES, type PackedRole, type PackName } from "./base/files.ts";
import type { FileStore, Source } from "./base/hub.ts";
import { CAPTIONER } from "./captioner.ts";
import { packSiglip } from "./siglip/image-encoder.ts";
import { packT5 } from "./t5/pack.ts";

/** Raise this when a pack's layout changes, so that cached packs are built again. */
const LAYOUT = 3;

const PACKERS = { captioner: CAPTIONER.pack, namer: packSiglip, rewriter: packT5 };

export const storedName = (name: PackName): string => `${lock[roleOf(name)!].revision.slice(0, 8)}-${LAYOUT}-${name}`;

export async function isInstalled(role: PackedRole, store: FileStore): Promise<boolean> {
  return (await Promise.all(PACKS[role].map((name) => store.has(storedName(name))))).every(Boolean);
}

export async function missingRoles(store: FileStore): Promise<PackedRole[]> {
  const installed = await Promise.all(ROLES.map((role) => isInstalled(role, store)));
  return ROLES.filter((_, index) => !installed[index]);
}

/** Deletes the packs of earlier releases, and what was downloaded towards them. */
export async function removeOutdated(store: FileStore): Promise<void> {
  const current = [
    ...Object.values(PACKS).flat().map(storedName),
    ...Object.values(lock).map(({ revision }) => revision),
  ];
  const outdated = (await store.list()).filter((name) => !current.some((start) => name.startsWith(start)));
  await Promise.all(outdated.map((name) => store.delete(name)));
}

export async function install(role: PackedRole, source: Source, store: FileStore): Promise<void> {
  const packs = await PACKERS[role]((file) => source(role, file));
  for (const [name, bytes] of Object.entries(packs)) await store.put(storedName(name as PackName), bytes);
}
