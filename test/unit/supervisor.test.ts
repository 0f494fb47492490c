import { noop } from "es-toolkit";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Supervisor } from "../../src/offscreen/host/supervisor.ts";

const engine = vi.hoisted(() => ({ holdLock: async () => "lock", load: vi.fn() }));
vi.mock("comlink", () => ({ wrap: () => engine, proxy: (value) => value }));
vi.mock("webextension-polyfill", () => ({ default: { runtime: {} } }));

const started = vi.fn();
const newHost = () => new Supervisor({ started, slept: noop });
const outcome = (supervisor, work = async () => "described") => supervisor.use(work).catch(({ message }) => message);
const runOut = () => Promise.reject(new Error("failed to call OrtRun(). ERROR_MESSAGE: std::bad_alloc"));

beforeEach(() => {
  const stored = new Map();
  vi.useFakeTimers().resetAllMocks();
  vi.spyOn(console, "error").mockImplementation(noop);
  vi.stubGlobal("navigator", { locks: { request: noop } });
  vi.stubGlobal(
    "Worker",
    class {
      terminate = noop;
    },
  );
  vi.stubGlobal("localStorage", {
    getItem: (key) => stored.get(key),
    setItem: (key, value) => stored.set(key, value),
    removeItem: (key) => stored.delete(key),
  });
});
afterEach(() => vi.useRealTimers().unstubAllGlobals());

test("a model that does not fit says so, and is left alone for five minutes", async () => {
  const host = newHost();
  engine.load.mockImplementationOnce(runOut);
  expect([await outcome(host), await outcome(host)]).toEqual(["failNoMemory", "failNoMemory"]);
  expect(engine.load).toHaveBeenCalledOnce();
  vi.advanceTimersByTime(5 * 60_000);
  expect(await outcome(host)).toBe("described");
});

test("a load that kills the whole process is tried three times", async () => {
  engine.load.mockReturnValue(new Promise(noop));
  for (let life = 0; life < 3; life++) void outcome(newHost());
  expect(await outcome(newHost())).toBe("failKeepsCrashing");
  expect(engine.load).toHaveBeenCalledTimes(3);
});

test("missing files, and crashes after a good load, never stop it from starting", async () => {
  const host = newHost();
  for (let round = 0; round < 4; round++) {
    engine.load.mockRejectedValueOnce(new Error("failModelMissing"));
    expect(await outcome(host)).toBe("failModelMissing");
  }
  for (let round = 0; round < 4; round++)
    expect(await outcome(host, () => Promise.reject(new Error("unreachable")))).toBe("failCrashed");
  expect(await outcome(host)).toBe("described");
});

test("after running out at work it describes again, without going back to learning, and rests the second time", async () => {
  const host = newHost();
  expect([await outcome(host, runOut), await outcome(host)]).toEqual(["failNoMemory", "described"]);
  expect(started).toHaveBeenCalledOnce();
  expect([await outcome(host, runOut), await outcome(host)]).toEqual(["failNoMemory", "failNoMemory"]);
});
