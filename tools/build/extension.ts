/** Builds an unpacked extension. */
import { mapValues } from "es-toolkit";
import esbuild from "esbuild";
import { constants, copyFile, cp, mkdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import sharp from "sharp";
import { OCR_NAMES, PACKS, TRAINED_NAMES } from "../../src/models/base/files.ts";
import { ESSENTIAL } from "../../src/models/packs.ts";
import { modelPath } from "../../src/node/model-files.ts";
import { manifestFor, type BrowserName } from "./manifest.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** Each page, and its folder in src/popup. */
const PAGES = { popup: "toolbar", panel: "panel", options: "options", welcome: "welcome", describe: "describe" };
const ORT_FILES = ["mjs", "wasm", "jspi.mjs", "jspi.wasm"].map((ending) => `ort-wasm-simd-threaded.${ending}`);

/** Store packages leave the packs out, and build them on first run. */
export async function buildExtension(browser: BrowserName, outdir: string, packsBundled = true): Promise<void> {
  const packs = packsBundled ? ESSENTIAL.flatMap((role) => [...PACKS[role]]) : [];
  // First, so that a download that fails leaves the last build as it was.
  await Promise.all(packs.map(modelPath));
  await rm(outdir, { recursive: true, force: true, maxRetries: 5 });
  await Promise.all(["models", "ort", "icons"].map((folder) => mkdir(path.join(outdir, folder), { recursive: true })));
  await bundle(outdir, packsBundled);

  const write = (name: string, text: string): Promise<void> => writeFile(path.join(outdir, name), text);
  const copy = (from: string, name: string): Promise<void> =>
    copyFile(from, path.join(outdir, name), constants.COPYFILE_FICLONE);
  await write("manifest.json", JSON.stringify(manifestFor(browser), null, 2));
  for (const page of Object.keys(PAGES))
    await write(`${page}.html`, html(page, `<link rel="stylesheet" href="${page}.css">`));
  if (browser === "chrome") await write("offscreen.html", html("offscreen"));
  for (const name of ["_locales", "LICENSE", "NOTICE"])
    await cp(path.join(ROOT, name), path.join(outdir, name), { recursive: true });
  for (const size of [32, 128])
    await sharp(path.join(ROOT, "icons/icon.svg"))
      .resize(size)
      .toFile(path.join(outdir, `icons/${size}.png`));
  for (const name of ORT_FILES) await copy(path.join(ROOT, "node_modules/onnxruntime-web/dist", name), `ort/${name}`);
  for (const name of [...TRAINED_NAMES, ...OCR_NAMES, ...packs]) await copy(await modelPath(name), `models/${name}`);
}

async function bundle(outdir: string, packsBundled: boolean): Promise<void> {
  const shared: esbuild.BuildOptions = {
    absWorkingDir: ROOT,
    outdir,
    bundle: true,
    minifySyntax: true,
    target: "es2023",
    conditions: ["onnxruntime-web-use-extern-wasm"],
    define: { PACKS_BUNDLED: String(packsBundled) },
  };
  await esbuild.build({ ...shared, format: "iife", entryPoints: { content: "src/content/index.ts" } });
  // Splitting also lets Firefox's two background scripts share one copy of the message module.
  await esbuild.build({
    ...shared,
    format: "esm",
    splitting: true,
    chunkNames: "chunks/[hash]",
    entryPoints: {
      background: "src/background/index.ts",
      offscreen: "src/offscreen/host/index.ts",
      worker: "src/offscreen/worker/index.ts",
      "gpu-worker": "src/offscreen/worker/gpu-worker.ts",
      installer: "src/popup/components/installer.ts",
      ...mapValues(PAGES, (folder) => `src/popup/${folder}/index.tsx`),
    },
  });
}

const html = (script: string, head = ""): string =>
  `<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">` +
  `<title>Altogether</title>${head}<script type="module" src="${script}.js"></script></html>\n`;
