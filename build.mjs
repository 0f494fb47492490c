// Runs one of the project's commands (`node build.mjs [COMMAND] [ARGUMENTS]`), installing dependencies first if need be.
import { execSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";

const [installed, locked] = ["node_modules/.package-lock.json", "package-lock.json"].map(
  (name) => new URL(name, import.meta.url),
);
if (!existsSync(installed) || statSync(installed).mtimeMs < statSync(locked).mtimeMs - 5000) {
  // Its output goes to standard error, which leaves standard output to the command.
  execSync("npm ci --include=dev", { cwd: new URL(".", import.meta.url), stdio: ["ignore", 2, 2] });
}

const COMMANDS = {
  start: "tools/harness/start.ts",
  build: "tools/build/main.ts",
  package: "tools/build/package.ts",
  describe: "src/cli/describe.ts",
  train: "tools/train/main.ts",
  evaluate: "tools/evaluate/main.ts",
  bench: "tools/bench/main.ts",
};

const [command = "build"] = process.argv.splice(2, 1);
if (command !== "install") {
  (await import("tsx/esm/api")).register();
  await import(`./${COMMANDS[command]}`);
}
