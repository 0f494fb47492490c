import { median } from "es-toolkit";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { chooseParts, runCommand } from "../../src/node/command.ts";
import { buildExtension, ROOT } from "../build/extension.ts";
import type { BrowserName } from "../build/manifest.ts";
import { printTable } from "../metrics/report.ts";
import { BenchPage } from "./bench-page.ts";
import { correctionCosts } from "./corrections.ts";
import { timePage, timePanel, timePopup, timeStages, type Timings } from "./features.ts";
import { readFeed, soak } from "./load.ts";
import { scrollingCosts } from "./scrolling.ts";

const SOAK_DESCRIPTIONS = 300;

/** Runs a command that prints a JSON line with "ms" for each file. */
function timeCommand([program, ...options]: string[], files: string[]): { each: number; total: number } {
  const start = performance.now();
  const output = execFileSync(program, [...options, ...files], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
  });
  const times = output.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line).ms : []));
  return { each: median(times), total: performance.now() - start };
}

async function onStage(browser: BrowserName, measure: (stage: BenchPage) => Promise<void>): Promise<void> {
  await buildExtension(browser, path.join(ROOT, "dist", browser));
  const stage = await BenchPage.open(browser);
  await measure(stage).finally(stage.close);
}

await runCommand(
  'npm run bench -- --peer "COMMAND" [--only chrome|firefox|cli|feeds|scrolling|corrections|memory]... PHOTO...',
  async (usage) => {
    const { values, positionals: files } = parseArgs({
      allowPositionals: true,
      options: { peer: { type: "string" }, only: { type: "string", multiple: true, default: [] } },
    });
    if (files.length < 2) throw usage;
    const photos = files.map((file) => readFileSync(file));
    const peer = values.peer ? timeCommand(values.peer.split(" "), files).each : NaN;
    const times = (title: string, timings: Timings): void =>
      printTable(
        `${title} (the peer takes ${Math.round(peer)} ms)`,
        Object.entries(timings).map(([name, ms]) => ({ "": name, ms: Math.round(ms), "× peer": ms / peer })),
      );
    const figures = (title: string, results: Timings): void =>
      printTable(
        title,
        Object.entries(results).map(([name, value]) => ({ "": name, value })),
      );

    const parts: Record<string, () => Promise<void>> = {
      chrome: () =>
        onStage("chrome", async (stage) => {
          times("Chromium", { ...(await timePage(stage, photos)), ...(await timePanel(stage, photos)) });
          times("Chromium, by stage", await timeStages(stage, photos));
          figures("Chromium", { "Extension process after photos, memes and questions, MB": stage.memory() });
          times("Chromium, popup", await timePopup(stage, photos));
        }),
      firefox: () => onStage("firefox", async (stage) => times("Firefox", await timePage(stage, photos))),
      async cli() {
        const command = [process.execPath, path.join(ROOT, "bin/altogether.mjs"), "--json"];
        times("Command line", {
          "One photo, from the start": timeCommand(command, files.slice(0, 1)).total,
          "A photo, warm": timeCommand(command, files).each,
        });
      },
      feeds: () => onStage("chrome", async (stage) => figures("Feeds", await readFeed(stage, photos))),
      scrolling: () =>
        onStage("chrome", async (stage) =>
          printTable("Scrolling, for each frame", await scrollingCosts(stage, photos)),
        ),
      corrections: () =>
        onStage("chrome", async (stage) => printTable("Corrections", await correctionCosts(stage, photos))),
      memory: () => onStage("chrome", async (stage) => figures("Memory", await soak(stage, photos, SOAK_DESCRIPTIONS))),
    };
    for (const [, part] of chooseParts(parts, values.only)) await part();
  },
);
