/** Shows the panel: an extension-origin frame, so that the page sees neither its text nor its keys. */
import browser from "webextension-polyfill";
import { t } from "../browser/strings.ts";
import type { Selection } from "../shared/protocol.ts";
import { closedHost, focusedElement } from "./dom.ts";

const DIALOG_STYLE =
  "position:fixed;inset:12px 12px 12px auto;margin:0;padding:0;width:min(560px,calc(100vw - 24px));" +
  "height:calc(100vh - 24px);max-width:none;max-height:none;border:0;border-radius:14px;overflow:hidden;" +
  "box-shadow:0 8px 40px #0008";

export class PanelFrame {
  /** A page can embed our panel too, but cannot know this, and without it the panel shows nothing. */
  readonly token = crypto.getRandomValues(new Uint32Array(4)).join("-");
  private readonly dialog = Object.assign(document.createElement("dialog"), { ariaLabel: t("name") });
  private readonly host = closedHost(this.dialog);
  private readonly returnTo = focusedElement() as HTMLElement | null;

  constructor(readonly selection: Selection) {
    const frame = Object.assign(document.createElement("iframe"), { title: t("panelTitle"), allow: "clipboard-write" });
    frame.src = `${browser.runtime.getURL("panel.html")}#${this.token}`;
    frame.style.cssText = "display:block;width:100%;height:100%;border:0";
    frame.onload = () => frame.focus();
    this.dialog.style.cssText = DIALOG_STYLE;
    this.dialog.append(frame);
    this.dialog.setAttribute("closedby", "any");
    this.dialog.onclose = () => this.close();
    document.documentElement.append(this.host);
    // Being the latest modal puts it above any lightbox, and keeps that one's focus trap from pulling focus back.
    this.dialog.showModal();
  }

  get isOpen(): boolean {
    return this.host.isConnected;
  }

  close(): void {
    if (!this.isOpen) return;
    this.dialog.close();
    this.host.remove();
    this.returnTo?.focus({ preventScroll: true });
  }

  /** Steps out of the way of a screenshot. */
  async uncover<Result>(work: () => Promise<Result>): Promise<Result> {
    this.dialog.style.opacity = "0";
    await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
    return work().finally(() => (this.dialog.style.opacity = ""));
  }
}
