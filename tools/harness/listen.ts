/** What a screen reader would get from a page in Chromium. */
import type { CDPSession, Page } from "puppeteer-core";
import { until } from "./drive.ts";

const sessions = new WeakMap<Page, CDPSession>();

/** The computed name and description in the accessibility tree. `>>>` enters a shadow root. */
export async function heard(page: Page, selector: string): Promise<{ name: string; description: string }> {
  if (!sessions.has(page)) sessions.set(page, await page.createCDPSession());
  const session = sessions.get(page)!;
  const expression = `document${selector
    .split(" >>> ")
    .map((part) => `.querySelector(${JSON.stringify(part)})`)
    .join(".shadowRoot")}`;
  const { result } = await session.send("Runtime.evaluate", { expression });
  const { nodes } = await session.send("Accessibility.getPartialAXTree", {
    objectId: result.objectId,
    fetchRelatives: false,
  });
  return { name: nodes[0].name?.value ?? "", description: nodes[0].description?.value ?? "" };
}

/** What our own notices, which lie in closed roots, say now. */
export const noticeMatching = (page: Page, pattern: RegExp): Promise<string> =>
  until(async () => JSON.stringify(await page.accessibility.snapshot({ interestingOnly: false })).match(pattern)?.[0]);
