import { omit } from "es-toolkit";
import chromium from "../../manifest.json" with { type: "json" };
import project from "../../package.json" with { type: "json" };

export const BROWSERS = ["chrome", "firefox"] as const;
export type BrowserName = (typeof BROWSERS)[number];

export function manifestFor(browser: BrowserName): object {
  const manifest = { ...chromium, version: project.version };
  if (browser === "chrome") return manifest;
  return {
    ...omit(manifest, [
      "minimum_chrome_version",
      "message_serialization",
      "cross_origin_embedder_policy",
      "cross_origin_opener_policy",
    ]),
    permissions: manifest.permissions.filter((permission) => permission !== "offscreen"),
    background: { scripts: ["background.js", "offscreen.js"], type: "module" },
    browser_specific_settings: {
      gecko: {
        id: "{6f1d0c5e-8a43-4b7e-9d52-3c1e7a90b4f8}",
        strict_min_version: "140.0",
        data_collection_permissions: { required: ["none"] },
      },
    },
  };
}
