import type { JSX } from "preact";
import { lacksShortcuts, openShortcutSettings } from "../../browser/commands.ts";
import { t } from "../../browser/strings.ts";
import { REFRESH_MS, useLoaded } from "./hooks.ts";

/** Leads to the browser's setting where another extension, or the browser, has taken one of our keys. */
export function MissingShortcuts({ children }: { children?: JSX.Element }): JSX.Element | null {
  return useLoaded(lacksShortcuts, [], REFRESH_MS) ? (
    <p class="problem">
      {t("shortcutsMissing")} {children}
    </p>
  ) : null;
}

export const ShortcutSettings = (): JSX.Element => (
  <button class="back" onClick={openShortcutSettings}>
    {t("changeShortcuts")}
  </button>
);
