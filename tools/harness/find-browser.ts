import { Launcher as Edge } from "chromium-edge-launcher";
import { attemptAsync } from "es-toolkit";
import puppeteer from "puppeteer-core";
import which from "which";
import type { BrowserName } from "../build/manifest.ts";

type Finder = () => Promise<string | undefined>;

const at =
  (name: string): Finder =>
  () =>
    which(name);

/** In order of preference. A finder may throw where it finds nothing. */
const PROGRAMS: Record<BrowserName, { setting: string; title: string; finders: Finder[] }> = {
  chrome: {
    setting: "ALTOGETHER_CHROME",
    title: "Chrome, Chromium or Edge",
    finders: [
      ...["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"].map(at),
      // Puppeteer gives a path even where Chrome is not installed.
      async () => which(await puppeteer.executablePath("chrome")),
      at("/Applications/Chromium.app/Contents/MacOS/Chromium"),
      async () => Edge.getFirstInstallation(),
    ],
  },
  firefox: {
    setting: "ALTOGETHER_FIREFOX",
    title: "Firefox",
    finders: [
      ...["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"],
      `${process.env.ProgramFiles}\\Mozilla Firefox\\firefox.exe`,
    ].map(at),
  },
};

export async function findBrowser(browser: BrowserName): Promise<string> {
  const { setting, title, finders } = PROGRAMS[browser];
  // The `set` of cmd.exe keeps the quotes around a path.
  const chosen = process.env[setting]?.replace(/^"(.*)"$/, "$1");
  for (const find of chosen ? [at(chosen)] : finders) {
    const [, program] = await attemptAsync(find);
    if (program) return program;
  }
  throw new Error(`Found no ${chosen || title}. Install it, or set ${setting} to the browser's path.`);
}
