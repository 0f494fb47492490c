import browser from "webextension-polyfill";
import { lacksShortcuts, shortcuts } from "../browser/commands.ts";
import { call, callPage, deliver, serve } from "../browser/messages.ts";
import { privateStore, stillToGet } from "../browser/model-files.ts";
import { t } from "../browser/strings.ts";
import { ESSENTIAL, removeOutdated } from "../models/packs.ts";
import type { Command } from "../shared/protocol.ts";
import { siteOf } from "../shared/settings.ts";
import { runCommand } from "./commands.ts";
import { enterOpenTabs, picturesIn, refreshTabs, resumeIn } from "./frames.ts";
import { wakeHost } from "./host.ts";
import { capture, describeTab, takeScreenshot } from "./screenshots.ts";
import * as store from "./settings-store.ts";

serve("background", {
  preferences: async (_, { tab }) => ({
    ...(await store.preferencesOf(tab)),
    isPrivate: Boolean(tab?.incognito),
    shortcut: (await shortcuts())["describe-more"],
  }),
  wakeHost,
  capture: (_, { tab }) => capture(tab!.id!),
  command: (name, { tab }) => runCommand(name, tab),
  returnTo: ({ frameId, ...request }, { tab }) => callPage({ tabId: tab!.id, frameId }, "goTo", request),
  resume: (_, { tab }) => resumeIn(tab!.id!),
});

serve("backgroundInternal", {
  async settings({ tabId }) {
    const tab = tabId === undefined ? undefined : await browser.tabs.get(tabId);
    return { settings: await store.readSettings(), site: await store.readSite(tab), siteName: siteOf(tab?.url) };
  },
  changeSettings: store.changeSettings,
  changeSite: async ({ tabId, site }) => store.writeSite(await browser.tabs.get(tabId), site),
  pictures: ({ tabId }) => picturesIn(tabId),
  describeTab: async ({ tabId }) => describeTab(await browser.tabs.get(tabId)),
  screenshot: ({ token }) => takeScreenshot(token),
  drafts: store.readDrafts,
  keepDraft: ({ key, draft }) => store.keepDraft(key, draft),
  relay: ({ address, name, payload }, { tab }) => deliver(address.tabId ?? tab!.id!, address.frameId, name, payload),
  descriptionsChanged: ({ withdrawn }) => refreshTabs({ change: withdrawn ? "withdrawn" : "added" }),
});

browser.storage.onChanged.addListener((changes) => {
  if (Object.keys(changes).some((key) => key === "settings" || key.startsWith("site:"))) void refreshTabs({});
});

browser.windows.onRemoved.addListener(async () => {
  if ((await browser.windows.getAll()).some(({ incognito }) => incognito)) return;
  await store.forgetPrivateSites();
  // A host that is not running holds nothing.
  await call("hostInternal", "privateWindowsClosed").catch(() => undefined);
});

browser.commands.onCommand.addListener((name, tab) => runCommand(name as Command, tab));
browser.contextMenus.onClicked.addListener(({ menuItemId }, tab) => runCommand(menuItemId as Command, tab));

browser.runtime.onInstalled.addListener(async ({ reason }) => {
  await browser.contextMenus.removeAll();
  // Sites cover their photos, and the menu key lands on the link, so "image" alone would miss most.
  const contexts: browser.Menus.ContextType[] = ["image", "link", "video", "page", "frame", "selection", "editable"];
  browser.contextMenus.create({ id: "describe-more", title: t("describeMoreMenu"), contexts });
  // A second item on the page would put both into a submenu.
  browser.contextMenus.create({ id: "describe-tab", title: t("describeTab"), contexts: ["action"] });
  await removeOutdated(privateStore);
  // After an update that changes the models, the page says what there is to download, and waits to be asked.
  const needsModels = (await stillToGet(ESSENTIAL)).length > 0;
  const needsKeys = reason === "update" && (await lacksShortcuts());
  if (!needsModels && !needsKeys && (await browser.storage.local.get("welcomed")).welcomed) return;
  await browser.storage.local.set({ welcomed: true });
  // It comes to the front only where nothing works without it.
  await browser.tabs.create({ url: "/welcome.html", active: needsModels });
});

void enterOpenTabs();
