import { readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { PATHS } from "../../src/node/model-files.ts";
import { ROOT } from "../build/extension.ts";

const LONGEST_SCRIPT = 65_536;

/** Where `npm start` puts the extension and the profile. A snap sees only the home folder, without its hidden ones. */
export function placesFor(program: string, root = ROOT): { extension: string; profile: string } {
  const snap = isSnap(program) && path.join(homedir(), "snap/chromium/common/altogether");
  const isOutOfSight = path.relative(homedir(), root).startsWith(".");
  return {
    extension: snap && isOutOfSight ? path.join(snap, "extension") : path.join(root, "dist/chrome"),
    profile: process.env.ALTOGETHER_PROFILE ?? path.join(snap || PATHS.data, "profile"),
  };
}

/** Ubuntu's `chromium` is a link to the `snap` program, and its `chromium-browser` a script that runs that link. */
function isSnap(program: string): boolean {
  const file = realpathSync(program);
  if (path.basename(file) === "snap") return true;
  return statSync(file).size < LONGEST_SCRIPT && readFileSync(file, "utf8").includes("/snap/bin/chromium");
}
