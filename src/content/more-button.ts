/** A button after a picture. Pressing it is the one sure sign of where a reading cursor is. */
import { call } from "../browser/messages.ts";
import { t } from "../browser/strings.ts";
import { closedHost, follows, isInEditor, isInLiveRegion, lineage } from "./dom.ts";
import { notePlace } from "./place.ts";
import { hasBetterCopy } from "./visibility.ts";

const HIDDEN = "position:absolute;width:1px;height:1px;padding:0;border:0;overflow:hidden;clip-path:inset(50%)";
const FOCUSED =
  "position:absolute;z-index:2147483647;padding:6px 12px;white-space:nowrap;border:2px solid #fff;border-radius:8px;" +
  "background:#1e1b4b;color:#fff;font:600 16px system-ui";

/** What the button would follow. Nothing where it would be saved with a message, spoken unasked, or never reached. */
export function buttonAnchorOf(picture: Element): Element | undefined {
  const line = lineage(picture);
  const unfit = isInEditor(picture) || isInLiveRegion(picture) || line.some(({ ariaHidden }) => ariaHidden === "true");
  if (unfit || hasBetterCopy(picture)) return undefined;
  // What is inside these is no more than their name.
  return (
    line.findLast((item) => item.matches('a[href], button, picture, svg, [role="button"], [role="img"]')) ?? picture
  );
}

export class MoreButton {
  private readonly host: HTMLElement;

  constructor(
    picture: Element,
    private readonly anchor: Element,
  ) {
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      lang: t("language"),
      textContent: t("describeMore"),
    });
    button.style.cssText = HIDDEN;
    button.onfocus = () => (button.style.cssText = FOCUSED);
    button.onblur = () => (button.style.cssText = HIDDEN);
    button.onclick = (event) => {
      event.stopPropagation();
      if (!event.isTrusted) return;
      notePlace("pointer", picture);
      void call("background", "command", "describe-more");
    };
    this.host = Object.assign(closedHost(button), { slot: anchor.slot });
    this.host.style.position = "absolute";
    anchor.after(this.host);
  }

  isAfter(anchor?: Element): boolean {
    return anchor === this.anchor && this.host.parentNode === anchor.parentNode && follows(this.host, anchor);
  }

  remove(): void {
    this.host.remove();
  }
}
