import { noop } from "es-toolkit";
import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import lock from "../../models/lock.json";
import { install, removeOutdated, storedName } from "../../src/models/packs.ts";
import { download } from "../../src/models/setup/download.ts";
import { noticeOf, wordsOf } from "../../src/models/setup/notice.ts";
import { megabytesToFetch, partsSource } from "../../src/models/setup/parts.ts";
import { packT5 } from "../../src/models/t5/pack.ts";
import { hubFromEnvironment, throughProxy } from "../../src/node/hub.ts";
import { installInto } from "../../src/node/install.ts";
import { serve } from "../../tools/harness/serve.ts";

// The rewriter stands for any model: here, two and a half parts from the middle of a file, which are its own pack.
const [PART, START, FILE] = [2 ** 24, 1000, "model.safetensors"];
const whole = randomBytes(2.5 * PART + 2 * START);
const wanted = whole.subarray(START, -START);
const sha256 = createHash("sha256").update(wanted).digest("hex");
lock.rewriter.files = { [FILE]: { bytes: wanted.length, sha256, start: START, fileBytes: whole.length } };
vi.mock("../../src/models/t5/pack.ts", () => ({
  packT5: vi.fn(async (read) => ({ "rewriter.int8": await read(FILE), "rewriter-tokenizer.json": "{}" })),
}));

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function memoryStore(names = []) {
  const files = new Map(names.map((name) => [name, undefined]));
  return {
    has: async (name) => files.has(name),
    get: async (name) => files.get(name),
    put: async (name, bytes) => files.set(name, bytes),
    delete: async (name) => files.delete(name),
    list: async () => [...files.keys()],
  };
}

function scratch() {
  const folder = mkdtempSync(path.join(tmpdir(), "altogether-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const proper = (response, bytes) => response.writeHead(206).end(bytes);
const status = (code, headers) => (response) => response.writeHead(code, headers).end();
const reset = (response) => response.destroy();
const stallAfter = (count) => (response, bytes) => response.writeHead(206).write(bytes.subarray(0, count));
const resetAfter = (count) => (response, bytes) =>
  response.writeHead(206).write(bytes.subarray(0, count), () => response.socket.end());

/** A hub that gives these answers in turn, and the last from then on. */
async function hubThat(...answers) {
  const [starts, said, store] = [[], [], memoryStore()];
  const { port, close } = await serve(({ headers }, response) => {
    const [from, to] = headers.range.match(/\d+/g).map(Number);
    (answers[starts.push(from - START) - 1] ?? answers.at(-1))(response, whole.subarray(from, to + 1));
  });
  onTestFinished(close);
  const address = `http://127.0.0.1:${port}`;
  const run = (env = {}, silenceMs = 10_000) => {
    const hub = { ...hubFromEnvironment({ HF_ENDPOINT: address, ...env }), silenceMs, backoffMs: 1 };
    return throughProxy(() => download(["rewriter"], store, (notice) => said.push(wordsOf(notice)), hub), env);
  };
  return { address, port, close, starts, said, store, run, read: () => partsSource(store)("rewriter", FILE) };
}

test.each([
  ["is busy", [status(429), status(503), proper], [0, 0, 0], /error 429.*Trying again/],
  ["resets", [reset, proper], [0, 0], /connection to .* failed/],
  [
    "breaks off more often than there are retries",
    [resetAfter(6e6)],
    [0, 6e6, 12e6, 18e6, 24e6, 30e6, 36e6],
    /50 percent/,
  ],
  ["ignores ranges", [(response) => response.end(whole)], [0], /only whole files/],
])("a download gets each byte once from a hub that %s", async (_, answers, starts, words) => {
  const hub = await hubThat(...answers);
  await hub.run();
  expect(wanted.equals(await hub.read())).toBe(true);
  expect(hub.starts).toEqual(starts);
  expect(hub.said.join("\n")).toMatch(words);
  expect(hub.said.at(-1)).toBe("Downloading: 100 percent.");
});

test("a hub that asks for a pause gets it", async () => {
  const [hub, began] = [await hubThat(status(429, { "retry-after": "0.3" }), status(404)), Date.now()];
  await expect(hub.run()).rejects.toThrow("404");
  expect(Date.now() - began).toBeGreaterThan(290);
});

test.each([
  ["stays busy", status(503), /out of order \(error 503\)\. What was downloaded is kept/, 6],
  ["lacks the file", status(404), /refused the download \(error 404\)/, 1],
  ["is a sign-in page", status(200, { "content-type": "text/html" }), /sign in/, 1],
])("the message says so when the hub %s", async (_, answer, words, requests) => {
  const hub = await hubThat(answer);
  const { message } = await hub.run().catch((error) => error);
  expect(message).toMatch(words);
  expect(message).not.toContain(lock.rewriter.revision);
  expect(hub.starts).toHaveLength(requests);
});

test("the message says so when the hub stalls, or is not there", async () => {
  const hub = await hubThat(stallAfter(10), noop);
  await expect(hub.run({}, 50)).rejects.toThrow("stopped answering");
  hub.close();
  await expect(hub.run()).rejects.toThrow("ECONNREFUSED");
});

test("what was fetched is kept until its packs are stored", async () => {
  const hub = await hubThat(resetAfter(PART + 5), status(404), proper);
  await expect(hub.run()).rejects.toThrow("404");
  expect(await megabytesToFetch(["rewriter"], hub.store)).toBe(26);
  await hub.run();
  const build = () => install(["rewriter"], partsSource(hub.store), hub.store, noop);
  packT5.mockImplementationOnce(async (read) => (await read(FILE)) && new ArrayBuffer(2 ** 50));
  expect(wordsOf(await build().catch(noticeOf))).toMatch(/not enough memory/);
  await hub.run();
  await build();
  expect(hub.starts).toEqual([0, PART + 5, PART]);
  expect(await hub.store.list()).toEqual(["rewriter.int8", "rewriter-tokenizer.json"].map(storedName));
});

test("wrong bytes are refused and dropped", async () => {
  const hub = await hubThat((response, bytes) => proper(response, Buffer.alloc(bytes.length)));
  await hub.run();
  await expect(hub.read()).rejects.toThrow("damaged");
  expect(await hub.store.list()).toEqual([]);
});

test("Node goes through the proxy that is set, except to the hosts in NO_PROXY", async () => {
  const [hub, asked] = [await hubThat(status(404)), []];
  const proxy = await serve((_, response) => status(403)(response));
  onTestFinished(proxy.close);
  proxy.server.on("connect", ({ url }, client) => {
    asked.push(url);
    client.on("error", noop).end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
  });
  const [setting, host] = [`127.0.0.1:${proxy.port}`, `127.0.0.1:${hub.port}`];
  await expect(hub.run({ HTTP_PROXY: setting })).rejects.toThrow("error 403");
  await expect(hub.run({ HTTP_PROXY: setting, NO_PROXY: "127.0.0.1" })).rejects.toThrow("error 404");
  const secure = { HF_ENDPOINT: `https://${host}`, npm_config_https_proxy: `http://${setting}` };
  await expect(hub.run(secure)).rejects.toThrow(/407.*proxy/);
  expect(asked[0]).toBe(host);
});

test("a mirror that is no address is refused by name", () =>
  expect(() => hubFromEnvironment({ HF_ENDPOINT: "mirror.test" })).toThrow(/HF_ENDPOINT.*"mirror.test"/));

test("two commands at once fetch a model once, and say its size first", async () => {
  const [hub, folder, said] = [await hubThat(proper), path.join(scratch(), "packs"), []];
  vi.spyOn(console, "error").mockImplementation((line) => said.push([line, hub.starts.length]));
  for (const name of ["ALTOGETHER_MODELS", "no_proxy"]) vi.stubEnv(name, "");
  vi.stubEnv("NO_PROXY", "127.0.0.1").stubEnv("HF_ENDPOINT", `${hub.address}/`);
  await Promise.all([installInto(folder, ["rewriter"]), installInto(folder, ["rewriter"])]);
  expect(hub.starts).toEqual([0]);
  expect(said).toContainEqual([expect.stringContaining("a download of 42 MB"), 0]);
  expect(said.filter(([line]) => line.includes("Waiting"))).toHaveLength(1);
  expect(readdirSync(folder)).toHaveLength(2);
});

test("a folder may be laid out as a Hugging Face cache, and one without the file says which it lacks", async () => {
  const [models, packs] = [scratch(), path.join(scratch(), "packs")];
  vi.spyOn(console, "error").mockImplementation(noop);
  vi.stubEnv("ALTOGETHER_MODELS", models);
  mkdirSync(path.join(models, "blobs"));
  writeFileSync(path.join(models, "blobs/0-another-revision"), Buffer.alloc(whole.length));
  symlinkSync(path.join(models, "blobs/gone"), path.join(models, FILE), "junction");
  await expect(installInto(packs, ["rewriter"])).rejects.toThrow(`lacks ${FILE} of ${lock.rewriter.name}`);
  writeFileSync(path.join(models, "blobs", sha256), whole);
  await installInto(packs, ["rewriter"]);
  expect(readdirSync(packs)).toContain(storedName("rewriter.int8"));
});

test("packs of earlier releases and half-written files are deleted, and current packs and unfinished downloads kept", async () => {
  const kept = [storedName("decoder.int8"), `${lock.namer.revision}-model.safetensors#vision.0`];
  const store = memoryStore([...kept, "d039ab0d-2-decoder.int8", "0fc9ddf7-2-rewriter.int8", `${kept[0]}.12.draft`]);
  await removeOutdated(store);
  expect(await store.list()).toEqual(kept);
});
