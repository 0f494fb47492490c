import browser from "webextension-polyfill";
import { call, serve } from "../browser/messages.ts";
import { t } from "../browser/strings.ts";
import { passage } from "../shared/description.ts";
import { failure } from "../shared/failure.ts";
import { Priority } from "../shared/protocol.ts";
import { announce } from "./announcer.ts";
import { Feed } from "./feed.ts";
import { classify } from "./names.ts";
import { PanelFrame } from "./panel-frame.ts";
import { askable, pick, type Click } from "./pick.ts";
import { screenshotOf, type Pixels } from "./pixels.ts";
import type { Tracked } from "./tracked.ts";
import { authorText } from "./verdict.ts";

const MAX_LISTED = 60;
const SUCCESSOR_EVENT = "altogether-started";

let running: { feed: Feed; stop: AbortController } | undefined;
let isPrivate = false;
let panel: PanelFrame | undefined;
let click: Click | undefined;

function stop(): void {
  running?.stop.abort();
  running = undefined;
  panel?.close();
}

async function refresh(teaching?: "added" | "withdrawn"): Promise<void> {
  // The background may be stopping just as we ask.
  const preferences = await call("background", "preferences").catch(() => call("background", "preferences"));
  ({ isPrivate } = preferences);
  if (preferences.mode === "off") return stop();
  if (running) return running.feed.refresh(preferences, teaching);
  const controller = new AbortController();
  running = { feed: new Feed(preferences, controller.signal), stop: controller };
}

function pictures(): Tracked[] {
  running?.feed.discovery.flush();
  return askable(running?.feed.pictures.values() ?? []);
}

function start(): void {
  serve("page", {
    refresh: ({ teaching }) => refresh(teaching),
    list() {
      const all = pictures();
      const first = all.findIndex(({ element }) => element.getBoundingClientRect().bottom > 0);
      const from = Math.max(0, Math.min(first - 10, all.length - MAX_LISTED));
      return all.slice(from, from + MAX_LISTED).map((picture) => picture.listed(running!.feed.preferences));
    },
    pick: ({ clicked }) => started.then(() => pick(pictures(), clicked ? click : undefined)),
    async open({ id, screenshot }) {
      const feed = running?.feed;
      const picture = [...(feed?.pictures.values() ?? [])].find((candidate) => candidate.id === id && candidate.shown);
      if (!feed || !picture) throw failure("failGone");
      const pixels = (): Promise<Pixels> =>
        screenshotOf(picture.element, (work) => (panel?.isOpen ? panel.uncover(work) : work()));
      const outcome = await feed.describe(picture, Priority.Asked, screenshot ? pixels : undefined);
      if ("failure" in outcome) throw failure(outcome.failure);
      const { detail, guessGender, translate } = feed.preferences;
      const text = authorText(picture.element);
      const written = ["authored", "weak"].includes(classify(text));
      const authored = written ? passage("author", "caption", text) : undefined;
      return { ...outcome, wording: { detail, guessGender, translate }, authored, isPrivate };
    },
    showPanel(selection) {
      if (selection) panel = new PanelFrame(selection);
      else announce(t(running ? "noImage" : "offHere"));
    },
    panelToken: () => (panel?.isOpen ? panel.token : undefined),
    panelSelection: ({ token }) => (token === panel?.token ? panel.selection : undefined),
    closePanel: () => panel?.close(),
  });

  const noteClick = (event: MouseEvent): void => {
    if (event.isTrusted) click = { target: event.composedPath()[0] as Element, x: event.clientX, y: event.clientY };
  };
  addEventListener("contextmenu", noteClick, true);
  // Settings may have changed while the page was in the back-forward cache.
  addEventListener("pageshow", ({ persisted }) => void (persisted && refresh("withdrawn")));

  // After an update, the old script lives on without its extension. It hands the page back when the new one starts.
  document.dispatchEvent(new Event(SUCCESSOR_EVENT));
  document.addEventListener(SUCCESSOR_EVENT, () => void (browser.runtime?.id || stop()));
  const started = refresh();
}

// A page that loads just as the extension is installed gets the script twice.
const scope = globalThis as { isAltogetherAlive?: () => boolean };
if (!scope.isAltogetherAlive?.()) {
  const { runtime } = chrome;
  scope.isAltogetherAlive = () => Boolean(runtime.id);
  start();
}
