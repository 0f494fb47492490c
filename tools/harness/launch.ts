/** Starts a browser with the extension in it, for the demo, the tests and the benchmark. */
import puppeteer, { type Browser } from "puppeteer-core";
import which from "which";
import type { BrowserName } from "../build/manifest.ts";

const PROGRAMS: Record<BrowserName, { setting: string; names: string[] }> = {
  chrome: {
    setting: "ALTOGETHER_CHROME",
    names: [
      ...["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"],
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
    ],
  },
  firefox: {
    setting: "ALTOGETHER_FIREFOX",
    names: ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"],
  },
};

export interface LaunchOptions {
  headless?: boolean;
  profile?: string;
  args?: string[];
  env?: NodeJS.ProcessEnv;
  firefoxPreferences?: Record<string, unknown>;
}

function findProgram(browser: BrowserName): string {
  const { setting, names } = PROGRAMS[browser];
  const chosen = process.env[setting];
  const found = (chosen ? [chosen] : names).map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!found) throw new Error(`Found no ${chosen ?? names[0]}. Install it, or set ${setting} to the browser's path.`);
  return found;
}

export async function launch(
  name: BrowserName,
  extension: string,
  options: LaunchOptions = {},
): Promise<{ browser: Browser; id: string }> {
  const { headless = true, profile, args = [], env, firefoxPreferences } = options;
  const common = {
    browser: name,
    executablePath: findProgram(name),
    headless,
    env,
    userDataDir: profile,
    defaultViewport: null,
  };
  const chromiumArgs = [
    ...["--disable-quic", "--disable-component-update", "--window-size=1100,900"],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ...args,
  ];
  const browser = await puppeteer.launch(
    name === "chrome"
      ? { ...common, pipe: true, enableExtensions: true, args: chromiumArgs }
      : { ...common, args, extraPrefsFirefox: firefoxPreferences },
  );
  // Chrome-branded builds ignore --load-extension, and allow this.
  const { id } = await browser.installExtension(extension);
  // A kept profile starts the service worker of the build before, until the extension is loaded again.
  if (profile && name === "chrome") await browser.installExtension(extension);
  return { browser, id };
}
