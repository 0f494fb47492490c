import path from "node:path";
import { runCommand } from "../../src/node/command.ts";
import { buildExtension, ROOT } from "./extension.ts";
import { BROWSERS } from "./manifest.ts";

await runCommand("npm run build", async () => {
  for (const browser of BROWSERS) {
    await buildExtension(browser, path.join(ROOT, "dist", browser));
    console.error(`Built dist/${browser}`);
  }
});
