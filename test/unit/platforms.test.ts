/** Other systems, as far as their files and errors can be stood in for. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { reasonFor } from "../../src/node/onnxruntime.ts";
import { findBrowser } from "../../tools/harness/find-browser.ts";
import { checkBrowser } from "../../tools/harness/launch.ts";
import { placesFor } from "../../tools/harness/places.ts";

test.each([
  ["darwin", "x64", "MODULE_NOT_FOUND", "Cannot find module '../darwin/x64/onnxruntime_binding.node'", /Intel Macs/],
  ["win32", "ia32", "MODULE_NOT_FOUND", "Cannot find module '../win32/ia32/onnxruntime_binding.node'", /win32 on ia32/],
  ["win32", "x64", "ERR_DLOPEN_FAILED", "The specified module could not be found.", /Visual C\+\+.*vc_redist\.x64/],
  ["linux", "x64", "ERR_DLOPEN_FAILED", "version `GLIBC_2.28' not found\nRequire stack", /GLIBC_2.28' not found\.$/],
])("onnxruntime-node's failure on %s %s is explained", (platform, arch, code, message, words) =>
  expect(reasonFor({ code, message }, { platform, arch })).toMatch(words),
);

describe.runIf(process.platform === "linux")("browsers", () => {
  const [platform, cwd] = [process.platform, process.cwd()];
  let home;
  const program = (name, text = "") => {
    mkdirSync(path.dirname(name), { recursive: true });
    writeFileSync(name, text, { mode: 0o755 });
    return name;
  };
  beforeEach(() => {
    process.chdir((home = realpathSync(mkdtempSync(path.join(os.tmpdir(), "altogether-")))));
    for (const name of ["ALTOGETHER_CHROME", "ALTOGETHER_PROFILE", "EDGE_PATH"]) vi.stubEnv(name, undefined);
    vi.stubEnv("HOME", home);
  });
  afterEach(() => {
    Object.defineProperty(process, "platform", { value: platform });
    process.chdir(cwd);
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
    rmSync(home, { recursive: true });
  });

  test("on Windows, Edge is found, and a per-user Chrome before it", async () => {
    Object.defineProperty(process, "platform", { value: "win32" });
    vi.spyOn(os, "platform").mockReturnValue("win32");
    vi.stubEnv("PATH", home).stubEnv("LOCALAPPDATA", "C:\\Users\\Ann Lee").stubEnv("PROGRAMFILES(X86)", home);
    await expect(findBrowser("chrome")).rejects.toThrow(/Found no Chrome, Chromium or Edge.*ALTOGETHER_CHROME/);
    const edge = program(path.join(home, "Microsoft/Edge/Application/msedge.exe"));
    expect(await findBrowser("chrome")).toBe(edge);
    const chrome = program("C:\\Users\\Ann Lee\\Google\\Chrome\\Application\\chrome.exe");
    expect(await findBrowser("chrome")).toBe(path.resolve(chrome));
    vi.stubEnv("ALTOGETHER_CHROME", `"${edge}"`);
    expect(await findBrowser("chrome")).toBe(edge);
  });

  test("a snap gets a profile that it can write, and an extension that it can read", () => {
    const [common, clone] = [path.join(home, "snap/chromium/common/altogether"), path.join(home, "altogether")];
    symlinkSync(program("snap"), "chromium");
    for (const snap of ["chromium", program("chromium-browser", `#!/bin/sh\nexec /snap/bin/chromium "$@"`)]) {
      expect(placesFor(snap, clone)).toEqual({ profile: `${common}/profile`, extension: `${clone}/dist/chrome` });
      expect(placesFor(snap, "/opt/altogether").extension).toBe(`${common}/extension`);
    }
    expect(placesFor(program("chrome"), clone).profile).not.toContain("snap");
  });

  test("one that does not start is named", async () => {
    await expect(checkBrowser(program(path.join(home, "broken"), "#!/bin/sh\nexit 1"))).rejects.toThrow(
      /broken did not start.*ALTOGETHER_CHROME/,
    );
  });
});
