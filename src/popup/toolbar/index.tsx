import { delay } from "es-toolkit";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import browser from "webextension-polyfill";
import { call, callPage } from "../../browser/messages.ts";
import { listedText, REGION_SETTLES_MS } from "../../browser/phrasing.ts";
import { tellOnClosing } from "../../browser/popup-closing.ts";
import { t, type StringKey } from "../../browser/strings.ts";
import type { EngineState, TabPictures } from "../../shared/protocol.ts";
import { MODES, originPattern } from "../../shared/settings.ts";
import { detailLevels, Select } from "../components/fields.tsx";
import { REFRESH_MS, useFocus, useLoaded } from "../components/hooks.ts";
import { mount } from "../components/mount.tsx";
import { PictureView } from "../components/picture-view.tsx";
import { MissingShortcuts, ShortcutSettings } from "../components/shortcuts.tsx";
import { useSettings, type SettingsControl } from "../components/use-settings.ts";

type Listed = TabPictures["pictures"][number];

const LEAVING_MS = 200;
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

function SiteControls(control: SettingsControl): JSX.Element {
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

function Pictures({
  pictures,
  partial,
  isOff,
  onOpen,
}: TabPictures & { isOff: boolean; onOpen(picture: Listed): void }): JSX.Element {
  return (
    <section class="stack" aria-labelledby="pictures">
      <h2 id="pictures">{t("pageImages")}</h2>
      {(partial || !pictures.length) && (
        <p class="quiet">{t(isOff ? "offHere" : partial ? "nearbyOnly" : "noImages")}</p>
      )}
      <ol class="pictures">
        {pictures.map((picture, index) => (
          <li key={`${picture.frameId}:${picture.id}`} class={picture.state}>
            <span>{listedText(picture)}</span>
            <button aria-label={t("openImage", index + 1)} onClick={() => onOpen(picture)}>
              {t("open")}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

function NoAccess({ withheld }: { withheld: boolean }): JSX.Element {
  const allow = async (): Promise<void> => {
    if (await browser.permissions.request({ origins: [originPattern(tab.url)] })) await browser.tabs.reload(tabId);
  };
  return (
    <section class="card stack">
      <p>{t(withheld ? "accessWithheld" : "noAccess")}</p>
      {withheld && <button onClick={allow}>{t("allowAccess")}</button>}
    </section>
  );
}

function Detail({ picture: { frameId, id }, onBack }: { picture: Listed; onBack(): void }): JSX.Element {
  const address = { tabId, frameId };
  useEffect(() => tellOnClosing(tabId, frameId, id), []);
  return (
    <>
      <button class="back" ref={useFocus<HTMLButtonElement>()} onClick={onBack}>
        {t("back")}
      </button>
      <PictureView
        load={() => callPage(address, "open", { id })}
        onAltText={(altText) => callPage(address, "goTo", { id, altText }).then(() => window.close())}
      />
    </>
  );
}

function Popup(): JSX.Element {
  const page = useLoaded(() => call("backgroundInternal", "pictures", { tabId }), [], REFRESH_MS);
  const drafts = useLoaded(() => call("backgroundInternal", "drafts"), []);
  const control = useSettings(tabId);
  const [choice, setChoice] = useState<Listed | "list">();
  // Until the reader chooses, an unfinished correction is where they left off.
  const chosen = choice ?? page?.pictures.find(({ key }) => key && drafts?.[key]) ?? "list";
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
          {page && page.access !== "granted" && <NoAccess withheld={page.access === "withheld"} />}
          {control?.siteName && page?.access !== "impossible" && <SiteControls {...control} />}
          <div class="row">
            <button onClick={() => call("backgroundInternal", "describeTab", { tabId })}>{t("describeTab")}</button>
            <a href="describe.html" target="_blank">
              {t("describeFile")}
            </a>
          </div>
          {page?.access === "granted" && <Pictures {...page} isOff={control?.site.mode === "off"} onOpen={setChoice} />}
          <MissingShortcuts>
            <ShortcutSettings />
          </MissingShortcuts>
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
        <Detail picture={chosen} onBack={() => setChoice("list")} />
      )}
    </main>
  );
}

const [tab] = await browser.tabs.query({ active: true, currentWindow: true });
const tabId = tab.id!;
tellOnClosing(tabId, 0);
// Closed from a field, the popup would leave Orca in its mode for forms, where reading keys do nothing.
// Firefox never lets this key through: see content/refocus.ts.
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.isComposing) return;
  event.preventDefault();
  document.querySelector("h1")!.focus();
  setTimeout(() => window.close(), LEAVING_MS);
});
mount("name", <Popup />);
// In Firefox a screen reader is silent until the focus moves within the popup.
await delay(REGION_SETTLES_MS);
if (document.activeElement === document.body) document.querySelector<HTMLElement>("select, button")?.focus();
