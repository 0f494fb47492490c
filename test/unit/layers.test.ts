import { ESLint } from "eslint";
import { expect, test } from "vitest";

const eslint = new ESLint();

test.each([
  ["src/pipeline/a.ts", "../image/picture.ts", 0],
  ["src/image/a.ts", "../pipeline/describe.ts", 1],
  ["src/pipeline/regions/a.ts", "../describe.ts", 1],
  ["src/popup/components/a.ts", "../../content/pick.ts", 1],
  ["src/storage/a.ts", "../node/model-files.ts", 1],
  ["src/learning/a.ts", "node:fs", 1],
  ["src/unlisted/a.ts", "../image/picture.ts", 1],
])("%s importing %s breaks %i rules", async (filePath, from, errors) => {
  const [{ errorCount }] = await eslint.lintText(`import "${from}";`, { filePath });
  expect(errorCount).toBe(errors);
});
