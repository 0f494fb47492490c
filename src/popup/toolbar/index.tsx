import type { JSX } from "preact";
import { useState } from "preact/hooks";
import browser from "webextension-polyfill";
import { call } from "../../browser/messages.ts";
import { t, type StringKey } from "../../browser/strings.ts";
import type { EngineState, ListedPicture } from "../../shared/protocol.ts";
import { MODES } from "../../shared/settings.ts";
import { detailLevels, Select } from "../components/fields.tsx";
import { useFocus, useLoaded } from "../components/hooks.ts";
import { mount } from "../components/mount.tsx";
import { PictureView } from "../components/picture-view.tsx";
import { useSettings } from "../components/use-settings.ts";

type Listed = ListedPicture & { frameId: number };

const REFRESH_MS = 600;
const MODE_NAMES = { auto: "modeAuto", request: "modeRequest", off: "modeOff" } as const;
const PHASE_NAMES: Record<EngineState["phase"], StringKey> = {
  asleep: "stateAsleep",
  loading: "stateLoading",
  ready: "stateReady",
  learning: "stateLearning",
  failed: "failUnknown",
};

function ModelState(): JSX.Element {
  const { phase = "asleep", failure, waiting } = useLoaded(() => call("hostInternal", "state"), [], REFRESH_MS) ?? {};
  return (
    <p class={`state ${failure ? "problem" : phase}`}>
      {t(failure ?? (phase === "ready" && waiting ? "stateBusy" : PHASE_NAMES[phase]))}
    </p>
  );
}

function SiteControls({ tabId }: { tabId: number }): JSX.Element | null {
  const control = useSettings(tabId);
  if (!control) return null;
  const { settings, site, siteName } = control;
  return (
    <section class="card stack" aria-labelledby="site">
      <h2 id="site">{t("onSite", siteName)}</h2>
      <Select
        label={t("mode")}
        value={site.mode ?? "auto"}
        options={MODES.map((mode) => [mode, t(MODE_NAMES[mode])])}
        onChange={(mode) => control.changeSite({ mode: mode === "auto" ? undefined : mode })}
      />
      <Select
        label={t("siteDetail")}
        value={site.detail ?? 0}
        options={[[0, t("useDefault", settings.detail)], ...detailLevels()]}
        onChange={(detail) => control.changeSite({ detail: detail || undefined })}
      />
      <Select
        label={t("defaultDetail")}
        value={settings.detail}
        options={detailLevels()}
        onChange={(detail) => control.change({ detail })}
      />
    </section>
  );
}

function PictureList({ pictures, onOpen }: { pictures?: Listed[]; onOpen(picture: Listed): void }): JSX.Element {
  return (
    <section class="stack" aria-labelledby="pictures">
      <h2 id="pictures">{t("pageImages")}</h2>
      {pictures?.length === 0 && <p class="quiet">{t("noImages")}</p>}
      <ol class="pictures">
        {pictures?.map((picture, index) => (
          <li key={`${picture.frameId}:${picture.id}`} class={picture.state}>
            <span>{picture.state === "authored" ? `${t("authorsText")} ${picture.text}` : picture.text}</span>
            <button aria-label={t("openImage", index + 1)} onClick={() => onOpen(picture)}>
              {t("open")}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Detail({ tabId, picture, onBack }: { tabId: number; picture: Listed; onBack(): void }): JSX.Element {
  return (
    <>
      <button class="back" ref={useFocus<HTMLButtonElement>()} onClick={onBack}>
        {t("back")}
      </button>
      <PictureView address={{ tabId, frameId: picture.frameId }} id={picture.id} />
    </>
  );
}

function Popup({ tabId }: { tabId: number }): JSX.Element {
  const pictures = useLoaded(() => call("backgroundInternal", "pictures", { tabId }), [], REFRESH_MS);
  const drafts = useLoaded(() => call("backgroundInternal", "drafts"), []);
  const [choice, setChoice] = useState<Listed | "list">();
  // Until the reader chooses, an unfinished correction is where they left off.
  const chosen = choice ?? pictures?.find(({ key }) => key && drafts?.[key]) ?? "list";
  return (
    <main class="popup stack">
      <header>
        <h1
          tabIndex={-1}
          ref={(heading) => void (choice === "list" && document.activeElement === document.body && heading?.focus())}
        >
          {t("name")}
        </h1>
        <ModelState />
      </header>
      {chosen === "list" ? (
        <>
          <SiteControls tabId={tabId} />
          <PictureList pictures={pictures} onOpen={setChoice} />
          <footer class="row">
            <a href="options.html" target="_blank">
              {t("optionsLink")}
            </a>
            <a href="welcome.html" target="_blank">
              {t("helpLink")}
            </a>
          </footer>
        </>
      ) : (
        <Detail tabId={tabId} picture={chosen} onBack={() => setChoice("list")} />
      )}
    </main>
  );
}

const [tab] = await browser.tabs.query({ active: true, currentWindow: true });
mount("name", <Popup tabId={tab.id!} />);
