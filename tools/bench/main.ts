import { mean, median } from "es-toolkit";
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
import { timeFeed, timeFirefox, timePanel, timePopup, timeSizes, timeStages, type Timings } from "./features.ts";
import { readFeed, soak } from "./load.ts";
import { timeRequests } from "./requests.ts";
import { scrollingCosts } from "./scrolling.ts";

const SOAK_DESCRIPTIONS = 60;
/** How many pictures the peer and the rarer actions are timed on. */
const FEW = 3;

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

async function onStage<Result>(browser: BrowserName, measure: (stage: BenchPage) => Promise<Result>): Promise<Result> {
  await buildExtension(browser, path.join(ROOT, "dist", browser));
  const stage = await BenchPage.open(browser);
  return measure(stage).finally(stage.close);
}

await runCommand(
  'npm run bench -- --peer "COMMAND" [--only page|chrome|firefox|cli|feeds|scrolling|corrections|memory]... PHOTO...',
  async (usage) => {
    const { values, positionals: files } = parseArgs({
      allowPositionals: true,
      options: { peer: { type: "string" }, only: { type: "string", multiple: true, default: [] } },
    });
    if (files.length < 2) throw usage;
    const photos = files.map((file) => readFileSync(file));
    const few = photos.slice(1, 1 + FEW);
    const timePeer = (): number => (values.peer ? timeCommand(values.peer.split(" "), files.slice(0, FEW)).each : NaN);
    const peers: number[] = [];
    /** A machine's speed drifts, so the peer runs before and after. */
    const times = async (title: string, measure: () => Promise<Timings>): Promise<void> => {
      if (!peers.length) peers.push(timePeer());
      const timings = await measure();
      peers.push(timePeer());
      const around = peers.slice(-2);
      printTable(
        `${title} (the peer takes ${around.map(Math.round).join(" and ")} ms)`,
        Object.entries(timings).map(([name, ms]) => ({ "": name, ms: Math.round(ms), "× peer": ms / mean(around) })),
      );
    };
    const figures = (title: string, results: Timings): void =>
      printTable(
        title,
        Object.entries(results).map(([name, value]) => ({ "": name, value })),
      );

    const parts: Record<string, () => Promise<void>> = {
      page: () => times("Chromium", () => onStage("chrome", (stage) => timeFeed(stage, photos))),
      chrome: () =>
        times("Chromium, each feature", () =>
          onStage("chrome", async (stage) => {
            for (const photo of few) await stage.describe(photo);
            const timings: Timings = {};
            for (const time of [timeSizes, timeStages, timePanel, timeRequests, timePopup])
              Object.assign(timings, await time(stage, few));
            return timings;
          }),
        ),
      firefox: () => times("Firefox", () => onStage("firefox", (stage) => timeFirefox(stage, photos))),
      cli: () =>
        times("Command line", async () => {
          const command = [process.execPath, path.join(ROOT, "bin/altogether.mjs"), "--json"];
          const some = files.slice(0, FEW);
          return {
            "One photo, from the start": timeCommand(command, files.slice(0, 1)).total,
            "A photo, warm": timeCommand(command, files).each,
            "With --more": timeCommand([...command, "--more"], some).each,
            "With --ask": timeCommand([...command, "--ask", "What is the weather like?"], some).each,
          };
        }),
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
