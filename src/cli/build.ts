import path from "node:path";
import { buildExtension, ROOT } from "../build/extension.ts";
import { BROWSERS } from "../build/manifest.ts";
import { runCommand } from "./command.ts";

await runCommand("npm run build", async () => {
  for (const browser of BROWSERS) {
    await buildExtension(browser, path.join(ROOT, "dist", browser));
    console.error(`Built dist/${browser}`);
  }
});
