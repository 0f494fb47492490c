/** What the shortcuts and the menu do. */
import { compact, orderBy } from "es-toolkit";
import browser, { type Tabs } from "webextension-polyfill";
import { call, callPage, isOwnPage } from "../browser/messages.ts";
import type { Choice, Command } from "../shared/protocol.ts";
import { askFrames } from "./frames.ts";
import { describeTab } from "./screenshots.ts";

const PANEL_WINDOW = { type: "popup", width: 580, height: 760 } as const;

const COMMANDS: Record<Command, (tab: Tabs.Tab) => Promise<unknown>> = {
  "describe-more": describeMore,
  "next-picture": ({ id }) => step(id!, 1),
  "previous-picture": ({ id }) => step(id!, -1),
  "describe-tab": describeTab,
  _execute_action: () => browser.action.openPopup(),
};

const opening = new Set<number>();

export async function runCommand(name: Command, tab?: Tabs.Tab): Promise<void> {
  // A tab may close, or leave its page, at any point.
  if (tab?.id) await COMMANDS[name](tab).catch(() => undefined);
}

/** Opens the panel on the picture that the reader means, or asks an open panel for more. */
async function describeMore(tab: Tabs.Tab): Promise<void> {
  const tabId = tab.id!;
  if (isOwnPage(tab)) return call("panel", "more", {});
  if (opening.has(tabId)) return;
  opening.add(tabId);
  const top = { tabId, frameId: 0 };
  try {
    const token = await callPage(top, "panelToken").catch(() => null);
    // No script of ours runs in the browser's own pages and viewers.
    if (token === null) return await describeTab(tab);
    if (token) return await call("panel", "more", { token });
    const [best, ...others] = await choicesIn(tabId);
    if (!best) return await callPage(top, "announce", { notice: "noImage" });
    const { frameId, ids, index, exact, alternatives } = best;
    const sure = exact || (!alternatives.length && !others.length);
    const homeless = await callPage(top, "showPanel", {
      frameId,
      ids,
      index,
      alternatives: sure ? undefined : alternatives,
    });
    if (homeless) await browser.windows.create({ ...PANEL_WINDOW, url: `/panel.html#${homeless}@${tabId}` });
  } finally {
    opening.delete(tabId);
  }
}

/** Best first. */
async function choicesIn(tabId: number): Promise<(Choice & { frameId: number })[]> {
  const choices = await askFrames(tabId, async (frameId) => {
    const choice = await callPage({ tabId, frameId }, "pick");
    return choice && { ...choice, frameId };
  });
  return orderBy(compact(choices), ["at", "size"], ["desc", "desc"]);
}

/** Goes on into the next frame where one has no more. */
async function step(tabId: number, by: 1 | -1): Promise<void> {
  const [[current], frames] = await Promise.all([choicesIn(tabId), askFrames(tabId, async (frameId) => frameId)]);
  const order = by > 0 ? frames : frames.toReversed();
  for (const [turn, frameId] of order.slice(order.indexOf(current?.at ? current.frameId : 0)).entries()) {
    if (await callPage({ tabId, frameId }, "step", { by, fromEdge: turn > 0 }).catch(() => false)) return;
  }
  await callPage({ tabId, frameId: 0 }, "announce", { notice: "noMoreImages" });
}
