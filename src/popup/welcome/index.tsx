import type { JSX } from "preact";
import { shortcuts } from "../../browser/commands.ts";
import { t, type StringKey } from "../../browser/strings.ts";
import { ESSENTIAL } from "../../models/packs.ts";
import type { Command } from "../../shared/protocol.ts";
import { REFRESH_MS, useLoaded } from "../components/hooks.ts";
import { ModelSetup, useMegabytesToFetch } from "../components/model-setup.tsx";
import { mount } from "../components/mount.tsx";
import { MissingShortcuts, ShortcutSettings } from "../components/shortcuts.tsx";

const SHORTCUTS: [Command, StringKey][] = [
  ["describe-more", "shortcutMore"],
  ["next-picture", "shortcutNext"],
  ["previous-picture", "shortcutPrevious"],
  ["_execute_action", "shortcutPopup"],
  ["describe-tab", "shortcutTab"],
];

function Welcome(): JSX.Element {
  const keys = useLoaded(shortcuts, [], REFRESH_MS);
  const megabytes = useMegabytesToFetch(ESSENTIAL);
  return (
    <main class="page stack">
      <h1>{t("welcomeTitle")}</h1>
      <p>{t("welcomeIntro")}</p>
      {megabytes !== undefined && (
        <section class="card stack" aria-labelledby="setup">
          <h2 id="setup">{t("getModel")}</h2>
          <p>{t("getModelText", megabytes)}</p>
          <ModelSetup roles={ESSENTIAL} done="installed" />
        </section>
      )}
      <h2>{t("shortcuts")}</h2>
      <MissingShortcuts />
      {SHORTCUTS.map(([command, meaning]) => (
        <p>
          <kbd>{keys?.[command] || t("unassigned")}</kbd> {t(meaning)}
        </p>
      ))}
      <ShortcutSettings />
      <h2>{t("privacy")}</h2>
      <p>{t("privacyText")}</p>
      <a href="options.html">{t("optionsLink")}</a>
    </main>
  );
}

mount("welcomeTitle", <Welcome />);
