import browser from "webextension-polyfill";
import { deliver } from "../browser/messages.ts";
import type { Protocol } from "../shared/protocol.ts";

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

/** Chromium leaves open tabs without our script after an install or update; Firefox adds it itself. */
export async function enterOpenTabs(): Promise<void> {
  if (!chrome.offscreen) return;
  for (const { id } of await browser.tabs.query({ discarded: false })) {
    const injection = { target: { tabId: id!, allFrames: true }, files: ["content.js"] };
    browser.scripting.executeScript(injection).catch(() => undefined);
  }
}
