/** Starts a browser with the extension in it, for the demo, the tests and the benchmark. */
import { existsSync } from "node:fs";
import path from "node:path";
import puppeteer, { type Browser, type LaunchOptions as PuppeteerOptions, type Protocol } from "puppeteer-core";
import manifest from "../../manifest.json" with { type: "json" };
import type { BrowserName } from "../build/manifest.ts";
import { until } from "./drive.ts";
import { findBrowser } from "./find-browser.ts";

const BLANK = "about:blank";
const SANDBOX_ARGS = process.getuid?.() === 0 ? ["--no-sandbox"] : [];

/** Puppeteer switches off the throttling of hidden pages, which the engine's own page has to live with. */
const UNTHROTTLED = [
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-ipc-flooding-protection",
];

export interface LaunchOptions {
  throttled?: boolean;
  headless?: boolean;
  profile?: string;
  args?: string[];
  env?: NodeJS.ProcessEnv;
  firefoxPreferences?: Record<string, unknown>;
}

export async function launch(
  name: BrowserName,
  extension: string,
  options: LaunchOptions = {},
): Promise<{ browser: Browser; id: string }> {
  const { headless = true, throttled, profile, args = [], env, firefoxPreferences } = options;
  const common = {
    browser: name,
    executablePath: await findBrowser(name),
    headless,
    env,
    userDataDir: profile,
    defaultViewport: null,
  };
  const chromiumArgs = [
    ...["--disable-quic", "--disable-component-update", "--window-size=1100,900"],
    ...SANDBOX_ARGS,
    ...args,
  ];
  const browser = await puppeteer.launch(
    name === "chrome"
      ? {
          ...common,
          pipe: true,
          enableExtensions: true,
          args: chromiumArgs,
          ignoreDefaultArgs: throttled && UNTHROTTLED,
        }
      : { ...common, args, extraPrefsFirefox: firefoxPreferences },
  );
  // Chrome-branded builds ignore --load-extension, and allow this.
  const { id } = await browser.installExtension(extension);
  // A kept profile starts the service worker of the build before, until the extension is loaded again.
  if (profile && name === "chrome") await browser.installExtension(extension);
  return { browser, id };
}

/** Chromium without Puppeteer's flags, which switch off the pop-up blocker, the keychain and much else that a person wants. */
export async function launchForPerson(extension: string, profile: string, url: string): Promise<Browser> {
  const isKept = existsSync(path.join(profile, "Local State"));
  const options: PuppeteerOptions = {
    executablePath: await findBrowser("chrome"),
    headless: false,
    pipe: true,
    ignoreDefaultArgs: true,
    args: [
      ...[`--user-data-dir=${path.resolve(profile)}`, "--no-first-run", "--no-default-browser-check"],
      "--enable-unsafe-extension-debugging",
      // The pipe that installs the extension would have pages take the person for a robot, and refuse to sign them in.
      // The second flag hides the warning bar about the first.
      ...["--disable-blink-features=AutomationControlled", "--test-type"],
      ...SANDBOX_ARGS,
      BLANK,
    ],
    // Nothing attaches to the person's tabs.
    targetFilter: (target) => target.type() === "browser",
    waitForInitialPage: false,
    // Puppeteer would kill the browser, which closes in good order by itself when the pipe does.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  // Chromium hands over to the one that has the profile, and ends without a word.
  const browser = await puppeteer.launch(options).catch((cause: unknown) => {
    throw new Error("The browser did not start. If one from an earlier `npm start` is open, close it and try again.", {
      cause,
    });
  });
  const session = await browser.target().createCDPSession();
  const targets = async (): Promise<Protocol.Target.TargetInfo[]> =>
    (await session.send("Target.getTargets")).targetInfos;
  const install = async (): Promise<void> => {
    const { id } = await browser.installExtension(extension);
    // Loading it again while its service worker registers can leave it with none.
    await until(async () => (await targets()).some((target) => target.url.endsWith(`${id}/background.js`)));
  };
  await install();
  // For the same reason as in `launch`.
  if (isKept) await install();
  const blank = (await targets()).find((target) => target.type === "page" && target.url === BLANK);
  await session.send("Target.createTarget", { url });
  if (blank) await session.send("Target.closeTarget", { targetId: blank.targetId });
  return browser;
}

/** Starts the browser once, unseen, so that one which cannot run the extension is known before any download. */
export async function checkBrowser(executablePath: string): Promise<void> {
  const advice = "or set ALTOGETHER_CHROME to another browser's path.";
  const browser = await puppeteer.launch({ executablePath, pipe: true, args: SANDBOX_ARGS }).catch((cause: Error) => {
    throw new Error(`${executablePath} did not start (${cause.message.split("\n")[0]}). Repair it, ${advice}`, {
      cause,
    });
  });
  const version = parseInt((await browser.version().finally(() => browser.close())).split("/")[1]);
  const needed = manifest.minimum_chrome_version;
  if (version < Number(needed))
    throw new Error(`${executablePath} is version ${version}, and Altogether needs ${needed}. Update it, ${advice}`);
}
