import { execFileSync } from "node:child_process";
import path from "node:path";
import { runCommand } from "../../src/node/command.ts";
import { buildExtension, ROOT } from "./extension.ts";
import { BROWSERS } from "./manifest.ts";

function webExt(...options: string[]): void {
  const program = path.join(ROOT, "node_modules/web-ext/bin/web-ext.js");
  execFileSync(process.execPath, [program, ...options], {
    stdio: "inherit",
    env: { ...process.env, NO_UPDATE_NOTIFIER: "1" },
  });
}

await runCommand("npm run package", async () => {
  for (const browser of BROWSERS) {
    const source = path.join(ROOT, "dist", `store-${browser}`);
    await buildExtension(browser, source, false);
    // The linter is Mozilla's, and knows only Firefox's manifest.
    if (browser === "firefox") webExt("lint", "--source-dir", source);
    const artifact = ["--artifacts-dir", path.join(ROOT, "dist"), "--filename", `altogether-${browser}.zip`];
    webExt("build", "--source-dir", source, ...artifact, "--overwrite-dest");
  }
});
