/** Works the extension in Chromium as a reader would, for the tests and the benchmark. */
import { delay } from "es-toolkit";
import type { Browser, Frame, Page, Target, WebWorker } from "puppeteer-core";
import type { Command } from "../../src/shared/protocol.ts";

const POLL_MS = 25;

/** Waits until `probe` gives something truthy. A probe that throws is tried again. */
export async function until<Value>(probe: () => Promise<Value>, timeout = 60_000): Promise<NonNullable<Value>> {
  let cause: unknown;
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await delay(POLL_MS)) {
    const value = await probe().catch((error: unknown) => void (cause = error));
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${probe}`, { cause });
}

export const targetAt = (browser: Browser, ending: string): Promise<Target> =>
  browser.waitForTarget((target) => target.url().endsWith(ending));

export const backgroundOf = async (browser: Browser): Promise<WebWorker> =>
  (await (await targetAt(browser, "/background.js")).worker())!;

/** Headless browsers deliver neither shortcuts nor menu clicks, so this runs their listeners. */
export async function command(
  page: Page,
  name: Command,
  via: "shortcut" | "menu" = "shortcut",
  times = 1,
): Promise<void> {
  await page.bringToFront();
  await (
    await backgroundOf(page.browser())
  ).evaluate(
    async (url, name, via, times) => {
      const tab = (await chrome.tabs.query({ active: true })).find((candidate) => candidate.url === url);
      const event = via === "menu" ? chrome.contextMenus.onClicked : chrome.commands.onCommand;
      const detail = via === "menu" ? { menuItemId: name, frameId: 0 } : name;
      for (let press = 0; press < times; press++)
        (event as unknown as { dispatch(...values: unknown[]): void }).dispatch(detail, tab);
    },
    page.url(),
    name,
    via,
    times,
  );
}

export const describeMore = (page: Page, via?: "shortcut" | "menu", times?: number): Promise<void> =>
  command(page, "describe-more", via, times);

export const panelOf = (page: Page): Promise<Frame> =>
  until(async () => {
    const frame = page.frames().find((candidate) => candidate.url().includes("/panel.html"));
    return (await frame?.$("h1")) ? frame : undefined;
  });

export async function openPopup(page: Page): Promise<Page> {
  await page.bringToFront();
  const background = await backgroundOf(page.browser());
  await until(() => background.evaluate(() => chrome.action.openPopup().then(() => true)));
  const popup = await (await targetAt(page.browser(), "/popup.html")).asPage();
  await popup.waitForSelector("h1");
  return popup;
}

export const textOf = (frame: Frame | Page, selector: string): Promise<string> =>
  frame.$$eval(selector, (elements) => elements.map((element) => element.textContent).join("\n"));

export async function press(frame: Frame | Page, name: string): Promise<void> {
  await until(() =>
    frame.$$eval(
      "button",
      (buttons, name) => {
        const button = buttons.find((candidate) => (candidate.ariaLabel ?? candidate.textContent) === name);
        if (!button || button.closest(".busy")) return false;
        button.click();
        return true;
      },
      name,
    ),
  );
}
