import { useState } from "preact/hooks";
import { call } from "../../browser/messages.ts";
import type { Protocol } from "../../shared/protocol.ts";
import type { Settings, SiteSettings } from "../../shared/settings.ts";
import { useLoaded } from "./hooks.ts";

export type SettingsControl = ReturnType<Protocol["backgroundInternal"]["settings"]> & {
  change(change: Partial<Settings>): void;
  changeSite(change: SiteSettings): void;
};

export function useSettings(tabId?: number): SettingsControl | undefined {
  const stored = useLoaded(() => call("backgroundInternal", "settings", { tabId }), [tabId]);
  const [changed, setChanged] = useState<typeof stored>();
  const current = changed ?? stored;
  return (
    current && {
      ...current,
      change(change) {
        setChanged({ ...current, settings: { ...current.settings, ...change } });
        void call("backgroundInternal", "changeSettings", change);
      },
      changeSite(change) {
        const site = { ...current.site, ...change };
        setChanged({ ...current, site });
        void call("backgroundInternal", "changeSite", { tabId: tabId!, site });
      },
    }
  );
}
