import { compact, maxBy } from "es-toolkit";
import { call, callPage } from "../browser/messages.ts";
import { askFrames } from "./frames.ts";

const opening = new Set<number>();

/** Opens the panel on the picture that the reader means, or asks an open panel for more. */
export async function describeMore(tabId: number, clickedFrame?: number): Promise<void> {
  if (opening.has(tabId)) return;
  opening.add(tabId);
  const top = { tabId, frameId: 0 };
  try {
    const token = await callPage(top, "panelToken");
    if (token) return await call("panel", "more", { token });
    const picks = await askFrames(tabId, async (frameId) => {
      const pick = await callPage({ tabId, frameId }, "pick", { clicked: frameId === clickedFrame });
      return pick && { ...pick, frameId };
    });
    await callPage(
      top,
      "showPanel",
      maxBy(compact(picks), ({ strength }) => strength),
    );
  } catch {
    // The browser's own pages run no script of ours, and a panel that is still loading hears nothing yet.
  } finally {
    opening.delete(tabId);
  }
}
