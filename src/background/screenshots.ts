import { Mutex, withTimeout } from "es-toolkit";
import browser, { type Tabs } from "webextension-polyfill";
import { callPage } from "../browser/messages.ts";
import { JPEG_QUALITY } from "../image/picture.ts";
import { failure } from "../shared/failure.ts";
import type { Protocol } from "../shared/protocol.ts";

/** Chromium allows two a second. */
const SPACING_MS = 520;
/** A page that is stuck, or is hidden before it paints, would hold up every other tab's shots. */
const HIDING_MS = 3000;

const mutex = new Mutex();
const taken = new Map<string, ReturnType<Protocol["backgroundInternal"]["screenshot"]>>();

/** The tab as the reader sees it, less our panel, as a data address. */
export async function capture(tabId: number): Promise<string> {
  const hidePanel = (hidden: boolean): Promise<void> =>
    withTimeout(() => callPage({ tabId, frameId: 0 }, "hidePanel", { hidden }), HIDING_MS).catch(() => undefined);
  await mutex.acquire();
  try {
    await hidePanel(true);
    const { active, windowId } = await browser.tabs.get(tabId);
    const shot = active && (await browser.tabs.captureVisibleTab(windowId, { format: "jpeg", quality: JPEG_QUALITY }));
    // The browser shoots whichever tab is in front, which may be another by now.
    if (!shot || !(await browser.tabs.get(tabId)).active) throw new Error("The tab is not in front");
    return shot;
  } catch (error) {
    throw failure("failUnreachable", error);
  } finally {
    void hidePanel(false);
    setTimeout(() => mutex.release(), SPACING_MS);
  }
}

/** Opens our own page on a screenshot of the tab. Where the browser allows none, the page says so. */
export async function describeTab({ id, incognito }: Tabs.Tab): Promise<void> {
  const token = crypto.randomUUID();
  await capture(id!).then(
    (dataUrl) => taken.set(token, { dataUrl, isPrivate: incognito }),
    () => undefined,
  );
  await browser.windows.create({ type: "popup", width: 700, height: 800, url: `/describe.html#${token}` });
}

export function takeScreenshot(token: string): ReturnType<Protocol["backgroundInternal"]["screenshot"]> {
  const screenshot = taken.get(token);
  taken.delete(token);
  return screenshot;
}
