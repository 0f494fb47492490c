/** The keyboard commands, and the keys that they have. */
import browser from "webextension-polyfill";
import type { Command } from "../shared/protocol.ts";
import { call } from "./messages.ts";

/** The first release's keys. The browser takes a default key away when it changes, so our scripts listen for these. */
const EARLIER_KEYS: Record<string, Command> = { KeyD: "describe-more", KeyU: "_execute_action" };

export function listenForEarlierKeys(isOn = (): boolean => true): void {
  const listener = (event: KeyboardEvent): void => {
    const { isTrusted, altKey, shiftKey, ctrlKey, metaKey, key, code } = event;
    // The letter itself counts where the layout has one. On a Mac these keys give accents.
    const command = EARLIER_KEYS[/^[a-z]$/i.test(key) ? `Key${key.toUpperCase()}` : code];
    if (!command || !isTrusted || !altKey || !shiftKey || ctrlKey || metaKey || !isOn()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    void call("background", "command", command);
  };
  addEventListener("keydown", listener, true);
}

/** Empty for a command without a key. Content scripts cannot ask. */
export async function shortcuts(): Promise<Record<Command, string>> {
  const commands = await browser.commands.getAll();
  return Object.fromEntries(commands.map(({ name, shortcut }) => [name, shortcut ?? ""])) as Record<Command, string>;
}

/** Whether a command that should have a key has none, as when another extension took it first. */
export async function lacksShortcuts(): Promise<boolean> {
  const keys = await shortcuts();
  const wanted = Object.entries(browser.runtime.getManifest().commands!);
  return wanted.some(([name, { suggested_key }]) => suggested_key && !keys[name as Command]);
}

export async function openShortcutSettings(): Promise<void> {
  const firefox = browser.commands as { openShortcutSettings?(): Promise<void> };
  await (firefox.openShortcutSettings?.() ?? browser.tabs.create({ url: "chrome://extensions/shortcuts" }));
}
