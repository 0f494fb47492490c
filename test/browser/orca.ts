import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import which from "which";
import { until } from "./support.ts";

const BUS_LAUNCHER = "/usr/libexec/at-spi-bus-launcher";
const PROGRAMS = ["orca", "Xvfb", "dbus-daemon", "openbox", "speech-dispatcher", "xdotool", BUS_LAUNCHER];

/** Orca starts only once for each user, and the one that they are using must be left alone. */
export const hasOrca =
  PROGRAMS.every((program) => which.sync(program, { nothrow: true })) &&
  spawnSync("pgrep", ["-u", String(process.getuid()), "-x", "orca"]).status !== 0;

const FILES = {
  ".libao": "default_driver=null\n",
  ".config/speech-dispatcher/speechd.conf":
    'AudioOutputMethod "libao"\nAddModule "espeak-ng" "sd_espeak-ng" "espeak-ng.conf"\nDefaultModule espeak-ng\n',
  ".local/share/orca/user-settings.conf": JSON.stringify({
    general: { sayAllOnLoad: false, enableKeyEcho: false, enableBraille: false },
    profiles: { default: { profile: ["Default", "default"] } },
    pronunciations: {},
    keybindings: {},
  }),
  // The log is otherwise written in large blocks.
  ".local/share/orca/orca-customizations.py":
    "import orca.debug\norca.debug.debugFile = open(orca.debug.debugFile.name, 'a', buffering=1)\n",
};

/** A desktop of its own with Orca on it, so that the user's own screen reader is never touched. */
export async function startDesktop() {
  const home = mkdtempSync(path.join(tmpdir(), "altogether-"));
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    writeFileSync(path.join(home, name), text);
  }
  const env = {
    PATH: "/usr/bin:/bin",
    LANG: "C.UTF-8",
    HOME: home,
    XDG_RUNTIME_DIR: home,
    GSETTINGS_BACKEND: "memory",
    GNOME_ACCESSIBILITY: "1",
    ACCESSIBILITY_ENABLED: "1",
  };
  const children = [];
  const start = (program, ...args) => {
    children.push(spawn(program, args, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] }));
    return children.at(-1);
  };
  const firstLine = async ({ stdout }) => String((await once(stdout, "data"))[0]).trim();
  env.DISPLAY = `:${await firstLine(start("Xvfb", "-displayfd", "1", "-screen", "0", "1280x1000x24"))}`;
  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(start("dbus-daemon", "--session", "--nofork", "--print-address"));
  start("openbox");
  start(BUS_LAUNCHER, "--launch-immediately", "--a11y=1", "--screen-reader=1");
  start("speech-dispatcher", "-s", "-t", "0");
  const log = path.join(home, "orca.log");
  await until(async () => existsSync(path.join(home, "speech-dispatcher/speechd.sock")));
  start("orca", "--debug-file", log);

  const all = () =>
    [...readFileSync(log, "utf8").matchAll(/SPEECH OUTPUT: '([^]*?)'\s*(?:voice=\w+\s*)?(?:\{.*)?$/gm)].map(
      ([, words]) => words.replaceAll("\n", " "),
    );
  let mark = 0;
  const desktop = {
    env,
    /** All that was spoken since the last key. */
    spoken: () => all().slice(mark).join(" "),
    hear: (pattern) =>
      until(async () => desktop.spoken().match(pattern)?.input).catch(() => {
        throw new Error(`Orca never said ${pattern}, but: ${desktop.spoken()}`);
      }),
    xdotool(...args) {
      mark = all().length;
      execFileSync("xdotool", args, { env });
    },
    /** Presses a key, and waits for the words that it should bring. */
    key(keys, pattern) {
      desktop.xdotool("key", keys);
      return desktop.hear(pattern);
    },
    async stop() {
      for (const child of children.toReversed().filter(({ exitCode }) => exitCode === null))
        process.kill(-child.pid, "SIGKILL");
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  await desktop.hear(/Screen reader on/);
  return desktop;
}
