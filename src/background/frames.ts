import { maxBy } from "es-toolkit";
import browser from "webextension-polyfill";
import { callPage, deliver } from "../browser/messages.ts";
import type { PictureList, Protocol, TabPictures } from "../shared/protocol.ts";
import { originPattern } from "../shared/settings.ts";

/** Asks every frame of a tab that answers. */
export async function askFrames<Answer>(tabId: number, ask: (frameId: number) => Promise<Answer>): Promise<Answer[]> {
  // An empty script lists the frames, without the permission to watch navigation.
  const listing = { target: { tabId, allFrames: true }, injectImmediately: true, func: (): void => undefined };
  const frames = await browser.scripting.executeScript(listing).catch(() => []);
  const answers = await Promise.allSettled(
    frames
      .map(({ frameId }) => frameId)
      .sort((a, b) => a - b)
      .map(ask),
  );
  return answers.flatMap((answer) => (answer.status === "fulfilled" ? [answer.value] : []));
}

export async function refreshTabs(request: Parameters<Protocol["page"]["refresh"]>[0]): Promise<void> {
  for (const { id } of await browser.tabs.query({})) deliver(id!, undefined, "refresh", request).catch(() => undefined);
}

/** A reading cursor enters a frame without the focus, so the frame is found by its signs. */
export async function resumeIn(tabId: number): Promise<void> {
  const frames = await askFrames(tabId, async (frameId) => ({
    frameId,
    at: await callPage({ tabId, frameId }, "placedAt"),
  }));
  await callPage({ tabId, frameId: maxBy(frames, ({ at }) => at)?.frameId ?? 0 }, "resume");
}

export async function picturesIn(tabId: number): Promise<TabPictures> {
  const listOf = async (frameId: number): Promise<PictureList & { frameId: number }> => ({
    frameId,
    ...(await callPage({ tabId, frameId }, "list")),
  });
  // Where access is withheld, listing the frames would wait for it for good.
  const top = await listOf(0).catch(() => undefined);
  const lists = top ? await askFrames(tabId, async (frameId) => (frameId ? listOf(frameId) : top)) : [];
  return {
    access: top ? "granted" : (await isWithheld(tabId)) ? "withheld" : "impossible",
    pictures: lists.flatMap(({ frameId, pictures }) => pictures.map((picture) => ({ ...picture, frameId }))),
    partial: lists.some(({ partial }) => partial),
  };
}

async function isWithheld(tabId: number): Promise<boolean> {
  const { url } = await browser.tabs.get(tabId);
  return (!url || /^https?:/.test(url)) && !(await browser.permissions.contains({ origins: [originPattern(url)] }));
}

/**
 * Chromium leaves open tabs without a working script of ours whenever it loads the extension: on an install or an
 * update, but also on enabling it and after a crash, for which there is no event. Each of those empties the session.
 */
export async function enterOpenTabs(): Promise<void> {
  if (!chrome.offscreen || (await browser.storage.session.get("entered")).entered) return;
  await browser.storage.session.set({ entered: true });
  for (const { id } of await browser.tabs.query({ discarded: false })) {
    const injection = { target: { tabId: id!, allFrames: true }, files: ["content.js"] };
    browser.scripting.executeScript(injection).catch(() => undefined);
  }
}
