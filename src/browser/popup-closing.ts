/** A popup gets no time to send anything as it closes, so a frame learns of that from a port that closes with it. */
import browser, { type Runtime } from "webextension-polyfill";
import { acknowledgeClosing } from "./jobs.ts";

let current: Runtime.Port | undefined;

/** Only the frame of the latest call is told. `id` is the picture that is open in the popup. */
export function tellOnClosing(tabId: number, frameId: number, id?: number): void {
  current?.postMessage("superseded");
  const port = (current = browser.tabs.connect(tabId, { frameId, name: String(id ?? "") }));
  port.onDisconnect.addListener(() => {
    acknowledgeClosing();
    if (current === port) current = undefined;
  });
}

export function onPopupClosed(listener: (id?: number) => void): void {
  browser.runtime.onConnect.addListener((port) => {
    const closed = (): void => listener(port.name ? Number(port.name) : undefined);
    port.onDisconnect.addListener(closed);
    port.onMessage.addListener(() => port.onDisconnect.removeListener(closed));
  });
}
