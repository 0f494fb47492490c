import { listenForEarlierKeys } from "../browser/commands.ts";
import { call, serve } from "../browser/messages.ts";
import { onPopupClosed } from "../browser/popup-closing.ts";
import { t } from "../browser/strings.ts";
import { failure } from "../shared/failure.ts";
import type { Change } from "../shared/protocol.ts";
import { announce } from "./announcer.ts";
import { focusedElement } from "./dom.ts";
import { Feed } from "./feed.ts";
import { PanelFrame } from "./panel-frame.ts";
import { placeOnScreen } from "./place.ts";
import { refocus } from "./refocus.ts";
import { Requests, RESUME_MS } from "./requests.ts";

const SUCCESSOR_EVENT = "altogether-started";
const ORPHAN_CHECK_MS = 2000;

let running: { requests: Requests; stop: AbortController } | undefined;
let panel: PanelFrame | undefined;

function stop(): void {
  running?.stop.abort();
  running = undefined;
  panel?.remove();
}

async function refresh(change?: Change): Promise<void> {
  // The background may be stopping just as we ask.
  const preferences = await call("background", "preferences").catch(() => call("background", "preferences"));
  if (preferences.mode === "off") return stop();
  if (running) return running.requests.feed.refresh(preferences, change);
  const controller = new AbortController();
  running = { requests: new Requests(new Feed(preferences, controller.signal), controller.signal), stop: controller };
}

/** After the popup. `id` is the picture that was open there. */
function resume(id?: number): void {
  const focus = focusedElement();
  running?.requests.resume(id);
  if (focusedElement() === focus) void refocus();
}

function popupClosed(id?: number): void {
  if (id !== undefined) resume(id);
  // The popup may have led to another tab or window.
  else if (document.hasFocus()) call("background", "resume").catch(() => undefined);
}

function start(): void {
  serve("page", {
    refresh: ({ change }) => refresh(change),
    list: () => started.then(() => running?.requests.list() ?? { pictures: [], partial: false }),
    pick: () => started.then(() => running?.requests.pick()),
    step: ({ by, fromEdge }) => Boolean(running?.requests.step(by, fromEdge)),
    goTo: ({ id, altText }) => running?.requests.goTo(id, altText),
    open: ({ id }) => running?.requests.open(id) ?? Promise.reject(failure("failGone")),
    placedAt: () => placeOnScreen()?.at ?? 0,
    resume: () => resume(),
    announce: ({ notice }) => announce(t(running ? notice : "offHere")),
    async showPanel(selection) {
      const own = (panel = new PanelFrame(selection));
      return (await own.show()) ? undefined : own.token;
    },
    panelToken: () => (panel?.isOpen ? panel.token : undefined),
    panelSelection: ({ token }) => panel?.selectionFor(token),
    panelMoved: ({ id }) => void (panel && (panel.id = id)),
    hidePanel: ({ hidden }) => panel?.hide(hidden),
    closePanel: ({ altText }) => panel?.close(altText),
  });
  onPopupClosed((id) => setTimeout(() => popupClosed(id), RESUME_MS));
  listenForEarlierKeys(isAlive);
  // Settings may have changed while the page was in the back-forward cache.
  addEventListener("pageshow", ({ persisted }) => void (persisted && refresh("withdrawn")));

  // A script outlives its extension when that is updated, disabled or killed. It then hands the page back.
  const retire = (): void => void (isAlive() || stop());
  setInterval(retire, ORPHAN_CHECK_MS);
  document.dispatchEvent(new Event(SUCCESSOR_EVENT));
  document.addEventListener(SUCCESSOR_EVENT, retire);
  const started = refresh();
}

const { runtime } = chrome;
const isAlive = (): boolean => Boolean(runtime.id);

// A page that loads just as the extension is installed gets the script twice.
const scope = globalThis as { isAltogetherAlive?: () => boolean };
// Around a PDF there is only an empty page, and without us the shortcut describes the screen.
if (!scope.isAltogetherAlive?.() && document.contentType !== "application/pdf") {
  scope.isAltogetherAlive = isAlive;
  start();
}
