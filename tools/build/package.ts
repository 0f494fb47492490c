import { execFileSync } from "node:child_process";
import path from "node:path";
import { runCommand } from "../../src/node/command.ts";
import { buildExtension, ROOT } from "./extension.ts";
import { BROWSERS } from "./manifest.ts";
import { writeZip } from "./zip.ts";

/** What Mozilla's reviewers need to build the add-on again. It is listed here, since their copy has no git. */
const SOURCE = [
  "{_locales,bin,docs,icons,models,src,tools}/**",
  ...[".npmrc", "build.mjs", "manifest.json", "package.json", "package-lock.json", "tsconfig.json"],
  ...["LICENSE", "NOTICE", "README.md"],
];

function lint(extension: string): void {
  const program = path.join(ROOT, "node_modules/web-ext/bin/web-ext.js");
  execFileSync(process.execPath, [program, "lint", "--source-dir", extension], {
    stdio: "inherit",
    env: { ...process.env, NO_UPDATE_NOTIFIER: "1" },
  });
}

async function archive(name: string, root: string, patterns: string[]): Promise<void> {
  const file = path.join(ROOT, "dist", `altogether-${name}.zip`);
  await writeZip(file, root, patterns);
  console.error(`Wrote ${file}`);
}

await runCommand("npm run package", async () => {
  for (const browser of BROWSERS) {
    const extension = path.join(ROOT, "dist", `store-${browser}`);
    await buildExtension(browser, extension, false);
    // The linter is Mozilla's, and knows only Firefox's manifest.
    if (browser === "firefox") lint(extension);
    await archive(browser, extension, ["**"]);
  }
  await archive("source", ROOT, SOURCE);
});
