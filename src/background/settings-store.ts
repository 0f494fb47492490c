import browser, { type Tabs } from "webextension-polyfill";
import type { Feedback } from "../shared/correction.ts";
import { DEFAULT_SETTINGS, siteOf, type Preferences, type Settings, type SiteSettings } from "../shared/settings.ts";

const { local, session } = browser.storage;

async function read<Value>(area: browser.Storage.StorageArea, key: string): Promise<Value | undefined> {
  return (await area.get(key))[key] as Value | undefined;
}

export async function readSettings(): Promise<Settings> {
  return { ...DEFAULT_SETTINGS, ...(await read<Partial<Settings>>(local, "settings")) };
}

export async function changeSettings(change: Partial<Settings>): Promise<void> {
  await navigator.locks.request("settings", async () =>
    local.set({ settings: { ...(await read<Partial<Settings>>(local, "settings")), ...change } }),
  );
}

const siteKey = (tab?: Tabs.Tab): string => `site:${siteOf(tab?.url)}`;

/** A private window starts from the ordinary settings, and keeps its own changes in memory. */
export async function readSite(tab?: Tabs.Tab): Promise<SiteSettings> {
  const changed = tab?.incognito ? await read<SiteSettings>(session, siteKey(tab)) : undefined;
  return changed ?? (await read<SiteSettings>(local, siteKey(tab))) ?? {};
}

export async function writeSite(tab: Tabs.Tab, site: SiteSettings): Promise<void> {
  if (!siteOf(tab.url)) return;
  const changes: SiteSettings = JSON.parse(JSON.stringify(site));
  if (tab.incognito) await session.set({ [siteKey(tab)]: changes });
  else await (Object.keys(changes).length ? local.set({ [siteKey(tab)]: changes }) : local.remove(siteKey(tab)));
}

export async function forgetPrivateSites(): Promise<void> {
  await session.remove(Object.keys(await session.get(null)).filter((key) => key.startsWith("site:")));
}

export async function preferencesOf(tab?: Tabs.Tab): Promise<Preferences> {
  return { ...(await readSettings()), mode: "auto", ...(await readSite(tab)) };
}

/** Unsaved corrections by picture. They last until the browser closes, and never reach the disk. */
export async function readDrafts(): Promise<Record<string, Feedback>> {
  return (await read(session, "drafts")) ?? {};
}

export async function keepDraft(key: string, draft?: Feedback): Promise<void> {
  await navigator.locks.request("drafts", async () => {
    const others = Object.entries(await readDrafts()).filter(([other]) => other !== key);
    await session.set({ drafts: Object.fromEntries(draft ? [...others, [key, draft]] : others) });
  });
}
