import { expect, test, vi } from "vitest";
import { PACKS, ROLES } from "../../src/models/base/files.ts";
import { storedName } from "../../src/models/packs.ts";

test("a build with bundled models lacks only the rewriter, and learns without reworded captions until it has it", async () => {
  const stored = [];
  const getFileHandle = async (name) =>
    stored.includes(name) ? { getFile: async () => new Blob(["pack"]) } : Promise.reject(new Error("Not found"));
  vi.stubGlobal("PACKS_BUNDLED", true);
  vi.stubGlobal("navigator", { storage: { getDirectory: async () => ({ getFileHandle }) } });
  const { availableKinds, modelFiles, stillToGet } = await import("../../src/browser/model-files.ts");

  expect(await stillToGet(ROLES)).toEqual(["rewriter"]);
  expect(await availableKinds(["text", "picture"])).toEqual(["picture"]);
  stored.push(...PACKS.rewriter.map(storedName));
  expect(await availableKinds(["text", "picture"])).toEqual(["text", "picture"]);
  expect(await modelFiles("rewriter.int8")).toHaveLength(4);
});
