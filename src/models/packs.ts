/** Turns the hub's files into the int8 packs that the graphs read. */
import { difference, filterAsync } from "es-toolkit";
import lock from "../../models/lock.json" with { type: "json" };
import { PACKS, roleOf, ROLES, type PackedRole, type PackName } from "./base/files.ts";
import type { FileStore, ModelRole, Source } from "./base/hub.ts";
import { CAPTIONER } from "./captioner.ts";
import type { Report } from "./setup/notice.ts";
import { allParts } from "./setup/parts.ts";
import { packSiglip } from "./siglip/image-encoder.ts";
import { packT5 } from "./t5/pack.ts";

/** Raise this when a pack's layout changes, so that cached packs are built again. */
const LAYOUT = 3;

const PACKERS = { captioner: CAPTIONER.pack, namer: packSiglip, rewriter: packT5 };

/** The models that describe. The rewriter is fetched only for those who turn on reworded captions. */
export const ESSENTIAL: PackedRole[] = ["captioner", "namer"];

export const storedName = (name: PackName): string => `${lock[roleOf(name)!].revision.slice(0, 8)}-${LAYOUT}-${name}`;

export async function isInstalled(role: PackedRole, store: FileStore): Promise<boolean> {
  return (await Promise.all(PACKS[role].map((name) => store.has(storedName(name))))).every(Boolean);
}

export const missingRoles = (roles: PackedRole[], store: FileStore): Promise<PackedRole[]> =>
  filterAsync(roles, async (role) => !(await isInstalled(role, store)));

/** Keeps only this release's packs, and what has been downloaded for models that have no packs yet. */
export async function removeOutdated(store: FileStore): Promise<void> {
  const namesOf = (roles: ModelRole[]): string[] => allParts(roles).map(({ name }) => name);
  const installed = difference(ROLES, await missingRoles(ROLES, store));
  const downloads = difference(namesOf(Object.keys(lock) as ModelRole[]), namesOf(installed));
  const current = [...Object.values(PACKS).flat().map(storedName), ...downloads];
  await Promise.all(difference(await store.list(), current).map((name) => store.delete(name)));
}

export async function install(roles: PackedRole[], source: Source, store: FileStore, report: Report): Promise<void> {
  for (const [index, role] of roles.entries()) {
    report(["setupPreparing", index + 1, roles.length]);
    const packs = await PACKERS[role]((file) => source(role, file));
    for (const [name, bytes] of Object.entries(packs)) await store.put(storedName(name as PackName), bytes);
    await removeOutdated(store);
  }
}
