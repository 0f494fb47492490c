import { expect, test } from "vitest";
import lock from "../../models/lock.json";
import { folderSource, hubSource } from "../../src/models/base/hub.ts";
import { removeOutdated, storedName } from "../../src/models/packs.ts";
import { serve } from "../../tools/harness/serve.ts";

test("a download resumes where it broke off, and wrong bytes are refused and dropped", async () => {
  const stored = new Map();
  const store = {
    has: async (key) => stored.has(key),
    get: async (key) => stored.get(key),
    put: async (key, bytes) => stored.set(key, bytes),
    delete: async (key) => stored.delete(key),
  };
  const starts = [];
  const hub = await serve(({ headers }, response) => {
    const [from, to] = headers.range.match(/\d+/g).map(Number);
    if (starts.push(from) === 3) response.writeHead(503).end();
    else response.writeHead(206).end(Buffer.alloc(to - from + 1));
  });
  const download = () =>
    hubSource(store, () => undefined, `http://127.0.0.1:${hub.port}`)("rewriter", "model.safetensors");
  await expect(download()).rejects.toThrow(/503.*resume/);
  await expect(download()).rejects.toThrow(/SHA-256/);
  hub.close();
  expect(starts.filter((start) => start === 0)).toHaveLength(1);
  expect(stored.size).toBe(0);
});

test("a folder without the pinned file says which one it lacks", async () => {
  await expect(folderSource([new File(["{}"], "config.json")])("captioner", "config.json")).rejects.toThrow(
    lock.captioner.name,
  );
});

test("packs of earlier releases are deleted, and current ones and their unfinished downloads kept", async () => {
  const kept = [storedName("decoder.int8"), `${lock.namer.revision}-model.safetensors#vision.0`];
  const names = new Set([...kept, "d039ab0d-2-decoder.int8", "0fc9ddf7-2-rewriter.int8"]);
  await removeOutdated({ list: async () => [...names], delete: async (name) => names.delete(name) });
  expect([...names]).toEqual(kept);
});
