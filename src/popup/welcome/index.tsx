import { proxy, wrap } from "comlink";
import { sumBy } from "es-toolkit";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { shortcuts } from "../../browser/commands.ts";
import { call } from "../../browser/messages.ts";
import { packsBundled, privateStore } from "../../browser/model-files.ts";
import { t, type StringKey } from "../../browser/strings.ts";
import type { PackedRole } from "../../models/base/files.ts";
import { downloadBytes } from "../../models/base/hub.ts";
import { missingRoles } from "../../models/packs.ts";
import { codeOf } from "../../shared/failure.ts";
import type { Command } from "../../shared/protocol.ts";
import { REFRESH_MS, useLoaded } from "../components/hooks.ts";
import { mount } from "../components/mount.tsx";
import { MissingShortcuts, ShortcutSettings } from "../components/shortcuts.tsx";
import type { Installer } from "./installer.ts";

const SHORTCUTS: [Command, StringKey][] = [
  ["describe-more", "shortcutMore"],
  ["next-picture", "shortcutNext"],
  ["previous-picture", "shortcutPrevious"],
  ["_execute_action", "shortcutPopup"],
  ["describe-tab", "shortcutTab"],
];

function Setup({ missing }: { missing: PackedRole[] }): JSX.Element {
  const [status, setStatus] = useState("");
  const [phase, setPhase] = useState<"idle" | "running" | "failed" | "done">("idle");

  const run = async (files?: File[]): Promise<void> => {
    if (phase === "running") return;
    const worker = new Worker("/installer.js", { type: "module" });
    // Only tens of percent are spoken.
    const report = (share: number): void =>
      setStatus(share < 1 ? t("progress", 10 * Math.floor(10 * share)) : t("building"));
    setPhase("running");
    report(files ? 1 : 0);
    try {
      await wrap<Installer>(worker)(files, proxy(report));
      await call("backgroundInternal", "descriptionsChanged", { withdrawn: false });
      setPhase("done");
      setStatus(t("installed"));
    } catch (error) {
      setPhase("failed");
      setStatus(codeOf(error) === "failDiskFull" ? t("failDiskFull") : (error as Error).message);
    } finally {
      worker.terminate();
    }
  };

  return (
    <section class="card stack" aria-labelledby="setup">
      <h2 id="setup">{t("getModel")}</h2>
      <p>{t("getModelText", Math.round(sumBy(missing, downloadBytes) / 1e6))}</p>
      <div class={phase === "running" ? "row busy" : "row"}>
        <button class="primary" onClick={() => run()}>
          {t("download")}
        </button>
        <label class="button">
          {t("chooseFolder")}
          <input
            type="file"
            {...{ webkitdirectory: true }}
            onChange={({ currentTarget }) => run([...currentTarget.files!])}
          />
        </label>
      </div>
      <p role="status" class={phase === "failed" ? "problem" : ""}>
        {status}
      </p>
    </section>
  );
}

function Welcome(): JSX.Element {
  const keys = useLoaded(shortcuts, [], REFRESH_MS);
  const missing = useLoaded(async () => (packsBundled ? [] : missingRoles(privateStore)), []);
  return (
    <main class="page stack">
      <h1>{t("welcomeTitle")}</h1>
      <p>{t("welcomeIntro")}</p>
      {missing?.length ? <Setup missing={missing} /> : null}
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
