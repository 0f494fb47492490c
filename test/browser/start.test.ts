import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import which from "which";
import { launchForPerson } from "../../tools/harness/launch.ts";
import { serve } from "../../tools/harness/serve.ts";
import { photo } from "./support.ts";

// The page tells of itself, since nothing is attached to it.
const PAGE = `<!doctype html><img src="/cat"><script>
  new MutationObserver(() => fetch("/named?robot=" + navigator.webdriver)).observe(document.images[0], { attributes: true });
</script>`;

test.runIf(which.sync("Xvfb", { nothrow: true }))(
  "the browser of npm start is not marked as automated, and has the extension",
  async () => {
    const screen = spawn("Xvfb", ["-displayfd", "1"], { stdio: ["ignore", "pipe", "ignore"] });
    const profile = mkdtempSync(path.join(tmpdir(), "altogether "));
    const requests = [];
    const site = await serve(({ url }, response) => {
      requests.push(url);
      response.end(url === "/cat" ? photo("cat") : PAGE);
    });
    onTestFinished(() => {
      screen.kill();
      site.close();
      rmSync(profile, { recursive: true, maxRetries: 5 });
    });
    vi.stubEnv("DISPLAY", `:${parseInt(await once(screen.stdout, "data"))}`).stubEnv("WAYLAND_DISPLAY", undefined);
    const browser = await launchForPerson(path.resolve("dist/chrome"), profile, `http://localhost:${site.port}/`);
    onTestFinished(() => browser.close());
    await expect.poll(() => requests, { timeout: 60_000 }).toContain("/named?robot=false");
    expect(browser.process().spawnargs).not.toContain("--enable-automation");
  },
);
