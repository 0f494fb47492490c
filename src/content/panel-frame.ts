/** Shows the panel: an extension-origin frame, so that the page sees neither its text nor its keys. */
import { delay } from "es-toolkit";
import browser from "webextension-polyfill";
import { call } from "../browser/messages.ts";
import { t } from "../browser/strings.ts";
import type { PanelSelection } from "../shared/protocol.ts";
import { closedHost } from "./dom.ts";

const DIALOG_STYLE =
  "position:fixed;inset:12px 12px 12px auto;margin:0;padding:0;width:min(560px,calc(100vw - 24px));" +
  "height:calc(100vh - 24px);max-width:none;max-height:none;border:0;border-radius:14px;overflow:hidden;" +
  "box-shadow:0 8px 40px #0008";
/** A frame that has been silent for this long is not allowed to run. */
const START_MS = 4000;
/** Chromium joins a frame to its page's accessibility tree late. Focused before then, Orca takes it for another tab. */
const FRAME_SETTLES_MS = 300;

export class PanelFrame {
  /** A page can embed our panel too, but cannot know this, and without it the panel shows nothing. */
  readonly token = crypto.getRandomValues(new Uint32Array(4)).join("-");
  /** The picture that it shows. */
  id: number;
  private dialog?: HTMLDialogElement;
  private frame?: HTMLIFrameElement;
  private host?: HTMLElement;
  private onStart?: () => void;

  constructor(private readonly selection: PanelSelection) {
    this.id = selection.ids[selection.index];
  }

  get isOpen(): boolean {
    return Boolean(this.host?.isConnected);
  }

  /** False where the page cannot hold it: a sandbox binds our frame too, and an SVG file has no dialogs. */
  async show(): Promise<boolean> {
    if (!(document.documentElement instanceof HTMLElement) || (origin === "null" && location.protocol !== "file:"))
      return false;
    const frame = Object.assign(document.createElement("iframe"), { title: t("panelTitle"), allow: "clipboard-write" });
    frame.src = `${browser.runtime.getURL("panel.html")}#${this.token}`;
    frame.style.cssText = "display:block;width:100%;height:100%;border:0";
    const dialog = Object.assign(document.createElement("dialog"), {
      ariaLabel: t("name"),
      tabIndex: -1,
      onclose: () => this.isOpen && this.close(),
    });
    dialog.style.cssText = DIALOG_STYLE;
    dialog.append(frame);
    dialog.setAttribute("closedby", "any");
    [this.dialog, this.frame, this.host] = [dialog, frame, closedHost(dialog)];
    document.documentElement.append(this.host);
    // Being the latest modal puts it above any lightbox, and keeps that one's focus trap from pulling focus back.
    dialog.showModal();
    dialog.focus();
    const started = await new Promise((resolve) => {
      this.onStart = () => resolve(true);
      setTimeout(() => resolve(!this.isOpen), START_MS);
    });
    if (!started) this.remove();
    return Boolean(started);
  }

  /** What the panel asks first. It shows nothing, and has no focus, until the answer. */
  async selectionFor(token: string): Promise<PanelSelection | undefined> {
    if (token !== this.token) return undefined;
    this.onStart?.();
    if (this.isOpen) {
      await delay(FRAME_SETTLES_MS);
      this.frame!.focus();
    }
    return this.selection;
  }

  close(altText?: string): void {
    this.remove();
    call("background", "returnTo", { frameId: this.selection.frameId, id: this.id, altText }).catch(() => undefined);
  }

  remove(): void {
    this.dialog?.close();
    this.host?.remove();
  }

  /** Steps out of the way of a screenshot. */
  async hide(hidden: boolean): Promise<void> {
    if (!this.isOpen) return;
    this.dialog!.style.opacity = hidden ? "0" : "";
    if (hidden && !document.hidden)
      await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
  }
}
