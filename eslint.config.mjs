import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const CONTEXTS = ["background", "content", "offscreen", "popup"];
const NODE_SIDE = ["build", "cli", "harness", "training", "evaluation", "bench"];
const PORTABLE = ["pipeline", "learning", "networks", "models", "shared"];

const forbid = (folders, message, ...more) => ({
  "no-restricted-imports": [
    "error",
    { patterns: [{ group: [...folders.map((name) => `../${name}/*`), ...more], message }] },
  ],
});

export default typescript.config(
  { ignores: ["dist"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: ["src/**", "tools/**"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: [...CONTEXTS, "browser", "storage"].map((name) => `src/${name}/**`),
    rules: forbid([...CONTEXTS, ...NODE_SIDE], "Contexts never import each other.", "node:*"),
  },
  {
    files: PORTABLE.map((name) => `src/${name}/**`),
    rules: {
      ...forbid(
        [...CONTEXTS, ...NODE_SIDE, "browser", "storage"],
        "This code runs in the browser and in Node alike.",
        ...["node:*", "onnxruntime-node", "onnxruntime-web*", "sharp", "webextension-polyfill"],
      ),
      "no-restricted-globals": [
        "error",
        "window",
        "document",
        "navigator",
        "chrome",
        "process",
        "Buffer",
        "OffscreenCanvas",
      ],
    },
  },
);
