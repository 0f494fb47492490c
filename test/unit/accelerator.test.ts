import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { accelerateWith, RUNS } from "../../src/offscreen/worker/accelerator.ts";
import { floats, zeros } from "../../src/onnx/tensor.ts";

const CPU = [1, 2];
/** As near to the CPU's as a good GPU is. */
const GPU = [1, 2.0625];
const stepOf = (rows) => ({ feeds: { embedded: zeros(rows, 1) }, cache: floats([1]) });
const [TOKEN, PROMPT] = [stepOf(1), stepOf(20)];
/** The shortest: one run warms the GPU up, and then one side wins every race. */
const TRIAL = RUNS.decoder.alone + 1 + RUNS.decoder.races;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const after = (ms, values) => () =>
  new Promise((done) => setTimeout(() => done({ hidden: floats([3, 4]), logits: floats(values) }), ms));
const gpuThat = (run) => ({ run: vi.fn(run), close: vi.fn() });

const WRONG = after(1, [2, -1]);
const FAULTS = {
  fails: () => Promise.reject(new Error("Device lost")),
  hangs: () => new Promise(() => undefined),
  "gives zeros": after(1, [0, 0]),
  "gives NaN": after(1, [NaN, 2]),
  "gives infinity": after(1, [Infinity, 2]),
};

/** Runs a part, and lets all that it started come to an end. */
async function runOnce(part, input = TOKEN) {
  const start = performance.now();
  const result = part(input).then(({ logits }) => ({ values: [...logits.data], ms: performance.now() - start }));
  await vi.runAllTimersAsync();
  return result;
}

/** Until the GPU is taken on, every result must be the CPU's. */
async function runOnCpu(part, times, input) {
  for (let run = 0; run < times; run++) expect((await runOnce(part, input)).values).toEqual(CPU);
}

const decoderWith = (gpu, cpu = after(100, CPU)) => accelerateWith(async () => gpu)("decoder", cpu);

async function tried(gpu, cpu) {
  const part = decoderWith(gpu, cpu);
  await runOnCpu(part, TRIAL);
  return part;
}

test("a GPU that is right and faster takes over", async () => {
  expect(await runOnce(await tried(gpuThat(after(60, GPU))))).toEqual({ values: GPU, ms: 60 });
});

test.each([["is wrong", WRONG], ["is hardly faster", after(80, GPU)], ...Object.entries(FAULTS)])(
  "a GPU that %s is turned down and closed",
  async (_, run) => {
    const gpu = gpuThat(run);
    expect(await runOnce(await tried(gpu))).toEqual({ values: CPU, ms: 100 });
    expect(gpu.close).toHaveBeenCalledOnce();
  },
);

test.each([
  ["is absent", async () => undefined],
  ["cannot be opened", FAULTS.fails],
])("the CPU goes on where a GPU %s, and asks for none again", async (_, fault) => {
  const open = vi.fn(fault);
  const part = accelerateWith(open)("decoder", after(100, CPU));
  for (const input of [TOKEN, PROMPT]) await runOnCpu(part, TRIAL + 1, input);
  expect(open).toHaveBeenCalledOnce();
});

test("neither side's cold start counts", async () => {
  const coldCpu = vi.fn(after(100, CPU)).mockImplementationOnce(after(20_000, CPU));
  expect((await runOnce(await tried(gpuThat(after(90, GPU)), coldCpu))).values).toEqual(CPU);
  const coldGpu = gpuThat(after(10, GPU));
  coldGpu.run.mockImplementationOnce(after(20_000, GPU));
  expect((await runOnce(await tried(coldGpu))).values).toEqual(GPU);
});

test("one race that was held up does not decide", async () => {
  const gpu = gpuThat(after(10, GPU));
  gpu.run.mockImplementationOnce(after(10, GPU)).mockImplementationOnce(after(2000, GPU));
  const part = await tried(gpu);
  await runOnCpu(part, 1);
  expect((await runOnce(part)).values).toEqual(GPU);
});

test("each kind of run goes where it is faster", async () => {
  const cpu = (input) => after(input === TOKEN ? 50 : 400, CPU)();
  const part = decoderWith(gpuThat(after(60, GPU)), cpu);
  await runOnCpu(part, TRIAL, PROMPT);
  await runOnCpu(part, TRIAL, TOKEN);
  expect(await runOnce(part, TOKEN)).toEqual({ values: CPU, ms: 50 });
  expect(await runOnce(part, PROMPT)).toEqual({ values: GPU, ms: 60 });
});

test("a GPU in use is checked again on a new kind of run", async () => {
  const gpu = gpuThat((input) => (input === TOKEN ? after(1, GPU) : WRONG)());
  const part = await tried(gpu);
  await runOnCpu(part, 1, PROMPT);
  expect(gpu.close).toHaveBeenCalled();
  await runOnCpu(part, 1, TOKEN);
});

test.each([
  ["goes wrong", WRONG, 101],
  ["hangs", FAULTS.hangs, 3200],
])("a GPU that %s in a race costs the reader little", async (_, fault, ms) => {
  const gpu = gpuThat(after(1, GPU));
  const part = decoderWith(gpu);
  await runOnCpu(part, RUNS.decoder.alone + 1);
  gpu.run.mockImplementation(fault);
  expect(await runOnce(part)).toEqual({ values: CPU, ms });
  expect(gpu.close).toHaveBeenCalled();
  expect(await runOnce(part)).toEqual({ values: CPU, ms: 100 });
});

test.each(Object.entries(FAULTS))("a GPU in use that %s hands that run and the rest to the CPU", async (_, fault) => {
  const gpu = gpuThat(after(1, GPU));
  const part = await tried(gpu);
  gpu.run.mockImplementationOnce(fault);
  await runOnCpu(part, TRIAL + 1);
  expect(gpu.close).toHaveBeenCalled();
});

test("an empty cache never goes to the GPU", async () => {
  const part = await tried(gpuThat(after(1, GPU)));
  expect((await runOnce(part, { ...TOKEN, cache: floats([]) })).values).toEqual(CPU);
  expect((await runOnce(part)).values).toEqual(GPU);
});

test("parts load after the first picture and one at a time, and no run waits or races meanwhile", async () => {
  const gpu = gpuThat(after(5000, GPU));
  const open = vi.fn(async () => gpu);
  const accelerate = accelerateWith(open);
  const parts = ["vision", "namer"].map((name) => accelerate(name, after(100, CPU)));
  const look = async (ms) => {
    const done = vi.fn();
    for (const part of parts) void part({}).then(done);
    await vi.advanceTimersByTimeAsync(ms);
    expect(done).toHaveBeenCalledTimes(parts.length);
    return open.mock.calls.flat();
  };
  expect(await look(100)).toEqual([]);
  expect(await look(100)).toEqual(["vision"]);
  expect(await look(6000)).toEqual(["vision", "namer"]);
  // The captioner's tower is warm by now, and SigLIP's is not.
  await look(100);
  expect(gpu.run).toHaveBeenCalledTimes(2);
});
