import browser from "webextension-polyfill";
import { callPage, deliver, serve } from "../browser/messages.ts";
import { packsBundled, privateStore } from "../browser/model-files.ts";
import { t } from "../browser/strings.ts";
import { missingRoles, removeOutdated } from "../models/packs.ts";
import { failure } from "../shared/failure.ts";
import { siteOf } from "../shared/settings.ts";
import { describeMore } from "./describe-more.ts";
import { askFrames, enterOpenTabs, refreshTabs } from "./frames.ts";
import { wakeHost } from "./host.ts";
import * as store from "./settings-store.ts";

const DESCRIBE_MORE = "describe-more";

serve("background", {
  preferences: async (_, { tab }) => ({ ...(await store.preferencesOf(tab)), isPrivate: Boolean(tab?.incognito) }),
  wakeHost,
  capture(_, { tab }) {
    if (!tab?.active) throw failure("failUnreachable");
    return browser.tabs.captureVisibleTab(tab.windowId, { format: "png" });
  },
});

serve("backgroundInternal", {
  async settings({ tabId }) {
    const tab = tabId === undefined ? undefined : await browser.tabs.get(tabId);
    return { settings: await store.readSettings(), site: await store.readSite(tab), siteName: siteOf(tab?.url) };
  },
  changeSettings: store.changeSettings,
  changeSite: async ({ tabId, site }) => store.writeSite(await browser.tabs.get(tabId), site),
  async pictures({ tabId }) {
    const lists = await askFrames(tabId, async (frameId) =>
      (await callPage({ tabId, frameId }, "list")).map((item) => ({ ...item, frameId })),
    );
    return lists.flat();
  },
  drafts: store.readDrafts,
  keepDraft: ({ key, draft }) => store.keepDraft(key, draft),
  relay: ({ address, name, payload }, { tab }) => deliver(address.tabId ?? tab!.id!, address.frameId, name, payload),
  teachingChanged: ({ withdrawn }) => refreshTabs({ teaching: withdrawn ? "withdrawn" : "added" }),
});

browser.storage.onChanged.addListener((changes) => {
  if (Object.keys(changes).some((key) => key === "settings" || key.startsWith("site:"))) void refreshTabs({});
});

browser.windows.onRemoved.addListener(async () => {
  if (!(await browser.windows.getAll()).some(({ incognito }) => incognito)) await store.forgetPrivateSites();
});

browser.commands.onCommand.addListener((command, tab) => {
  if (command === DESCRIBE_MORE && tab?.id) void describeMore(tab.id);
});

browser.contextMenus.onClicked.addListener(({ frameId = 0 }, tab) => {
  if (tab?.id) void describeMore(tab.id, frameId);
});

browser.runtime.onInstalled.addListener(async () => {
  await browser.contextMenus.removeAll();
  // Sites cover their photos, and the menu key lands on the link, so "image" alone would miss most.
  const contexts: browser.Menus.ContextType[] = ["image", "link", "video", "page", "frame", "selection"];
  browser.contextMenus.create({ id: DESCRIBE_MORE, title: t("describeMoreMenu"), contexts });
  await enterOpenTabs();
  await removeOutdated(privateStore);
  // After an update that changes the models, the page says what there is to download, and waits to be asked.
  const needsModels = !packsBundled && (await missingRoles(privateStore)).length > 0;
  if (!needsModels && (await browser.storage.local.get("welcomed")).welcomed) return;
  await browser.storage.local.set({ welcomed: true });
  // It comes to the front only where nothing works without it.
  await browser.tabs.create({ url: "/welcome.html", active: needsModels });
});
