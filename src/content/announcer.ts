/** Short notices. A page can find visible text even in a closed shadow root, so nothing goes here that it may not know. */
import { REGION_SETTLES_MS } from "../browser/phrasing.ts";
import { t } from "../browser/strings.ts";
import type { Settings } from "../shared/settings.ts";
import { closedHost } from "./dom.ts";
import { openModal } from "./layout.ts";

const SHOWN_MS = { least: 5000, perLetter: 80 };
const STYLE =
  "position:fixed;inset:auto 16px 16px auto;max-width:32em;margin:0;padding:12px 16px;border:2px solid #fff;border-radius:8px;" +
  "background:#1e1b4b;color:#fff;font:600 18px system-ui";

let current: HTMLElement | undefined;

export function announce(text: string): void {
  const region = Object.assign(document.createElement("div"), {
    role: "status",
    popover: "manual",
    lang: t("language"),
  });
  region.style.cssText = STYLE;
  const host = closedHost(region);
  current?.remove();
  current = host;
  // Everything outside a modal dialog is silent.
  (openModal() ?? document.documentElement).append(host);
  region.showPopover();
  setTimeout(() => (region.textContent = text), REGION_SETTLES_MS);
  setTimeout(() => host.remove(), Math.max(SHOWN_MS.least, SHOWN_MS.perLetter * text.length));
}

export function signalReady(cue: Settings["cue"]): void {
  if (cue === "speech") announce(t("ready"));
  if (cue !== "sound") return;
  const audio = new AudioContext();
  const [tone, volume] = [new OscillatorNode(audio, { frequency: 880 }), new GainNode(audio, { gain: 0.08 })];
  volume.gain.exponentialRampToValueAtTime(0.001, 0.15);
  tone.connect(volume).connect(audio.destination);
  tone.onended = () => void audio.close();
  tone.start();
  tone.stop(0.15);
}
