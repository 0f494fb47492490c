import js from "@eslint/js";
import globals from "globals";
import path from "node:path";
import typescript from "typescript-eslint";

/** A folder imports only from itself and from the rows above it, so there can be no cycle. */
const PORTABLE = [
  ["src/image"],
  ["src/shared"],
  ["src/onnx", "src/english"],
  ["src/models/base"],
  ["src/models/siglip"],
  ["src/models/smolvlm", "src/models/t5", "src/models/setup"],
  ["src/models"],
  ["src/pipeline/regions", "src/pipeline/text"],
  ["src/pipeline/caption"],
  ["src/pipeline/analysis"],
  ["src/pipeline/charts"],
  ["src/pipeline/more"],
  ["src/pipeline/questions"],
  ["src/pipeline"],
  ["src/learning/exact", "src/learning/words", "src/learning/augment"],
  ["src/learning/adapter", "src/learning/selection"],
  ["src/learning"],
];
const BROWSER_SIDE = [
  ...PORTABLE,
  ["src/browser"],
  ["src/storage"],
  ["src/offscreen/worker", "src/popup/components"],
  // One row, since contexts never import each other.
  ["src/background", "src/content", "src/offscreen/host"].concat(
    ["toolbar", "panel", "options", "welcome", "describe"].map((page) => `src/popup/${page}`),
  ),
];
const NODE_SIDE = [
  ...PORTABLE,
  ["src/node"],
  ["src/cli", "tools/build", "tools/data"],
  ["tools/harness", "tools/metrics"],
  ["tools/train", "tools/evaluate", "tools/bench"],
];

const folderOf = (file) => path.relative(import.meta.dirname, path.dirname(file)).replaceAll(path.sep, "/");

function layers(context) {
  const own = folderOf(context.filename);
  const rows = [BROWSER_SIDE, NODE_SIDE].find((side) => side.flat().includes(own));
  if (!rows) return { Program: (node) => context.report({ node, message: `Give ${own} a row in eslint.config.mjs.` }) };
  const row = rows.findIndex((folders) => folders.includes(own));
  const allowed = [own, ...rows.slice(0, row).flat()];
  const check = ({ source }) => {
    if (!/^\..*\.tsx?$/.test(source?.value)) return;
    const other = folderOf(path.resolve(context.filename, "..", source.value));
    if (!allowed.includes(other)) context.report({ node: source, message: `${own} may not import from ${other}.` });
  };
  return { "ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration": check };
}

const filesIn = (rows) => rows.flat().map((folder) => `${folder}/*`);
const forbid = (message, ...group) => ["error", { patterns: [{ group, message }] }];
const NODE_ONLY = ["node:*", "onnxruntime-node", "sharp"];

export default typescript.config(
  { ignores: ["dist"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: ["src/**", "tools/**"],
    ignores: ["**/*.{json,css}"],
    plugins: { altogether: { rules: { layers: { create: layers } } } },
    rules: {
      "altogether/layers": "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  {
    files: filesIn(BROWSER_SIDE),
    rules: { "no-restricted-imports": forbid("This code runs in the browser.", ...NODE_ONLY) },
  },
  {
    files: filesIn(PORTABLE),
    rules: {
      "no-restricted-imports": forbid(
        "This code runs in the browser and in Node alike.",
        ...[...NODE_ONLY, "onnxruntime-web*", "webextension-polyfill"],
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
