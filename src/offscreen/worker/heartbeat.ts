import type { Runtime } from "../../onnx/runtime.ts";

const EVERY_MS = 1000;

/** Shows that the worker is alive. A long job lets no timer fire, so each run of a graph counts too. */
export function withHeartbeat(runtime: Runtime, beat: () => void): Runtime {
  let last = 0;
  const pulse = (): void => {
    if (performance.now() - last < EVERY_MS) return;
    last = performance.now();
    beat();
  };
  setInterval(pulse, EVERY_MS);
  return async (graph, outputs) => {
    pulse();
    const session = await runtime(graph, outputs);
    return {
      ...session,
      run(feeds) {
        pulse();
        return session.run(feeds);
      },
    };
  };
}
