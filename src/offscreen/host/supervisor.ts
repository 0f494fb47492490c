/** Starts the model's worker when it is needed, notices when it dies, and ends it when idle to give its memory back. */
import { wrap, type Remote } from "comlink";
import browser from "webextension-polyfill";
import { codeOf, failure, type FailureCode } from "../../shared/failure.ts";
import type { Engine } from "../worker/engine.ts";

const IDLE_MS = 3 * 60_000;
/** Firefox ends an event page after 30 s without an API call. */
const HEARTBEAT_MS = 20_000;

interface WorkerHandle {
  engine: Remote<Engine>;
  ready: Promise<void>;
  died: Promise<never>;
  end(): void;
}

export class Supervisor {
  phase: "asleep" | "loading" | "ready" | "failed" = "asleep";
  failure?: FailureCode;
  private handle?: WorkerHandle;
  private calls = 0;
  private idle?: ReturnType<typeof setTimeout>;

  constructor(private readonly events: { started(): void; slept(): void }) {}

  async use<Result>(work: (engine: Remote<Engine>) => Promise<Result>): Promise<Result> {
    const handle = (this.handle ??= this.start());
    clearTimeout(this.idle);
    this.calls++;
    try {
      return await Promise.race([handle.ready.then(() => work(handle.engine)), handle.died]);
    } catch (error) {
      // After an error of its own, such as running out of memory, the runtime cannot be trusted.
      if (codeOf(error) !== "failUnknown" && this.phase === "ready") throw error;
      const code = codeOf(error) === "failUnknown" ? "failCrashed" : codeOf(error);
      if (code === "failCrashed") console.error(error);
      this.stop(handle, code);
      throw failure(code, error);
    } finally {
      if (!--this.calls) this.idle = setTimeout(() => this.sleep(), IDLE_MS);
    }
  }

  private sleep(): void {
    if (this.handle) this.stop(this.handle);
    this.events.slept();
  }

  private stop(handle: WorkerHandle, code?: FailureCode): void {
    handle.end();
    if (this.handle !== handle) return;
    [this.handle, this.phase, this.failure] = [undefined, code ? "failed" : "asleep", code];
  }

  private start(): WorkerHandle {
    const worker = new Worker("/worker.js", { type: "module" });
    const engine = wrap<Engine>(worker);
    const heartbeat = setInterval(() => void browser.runtime.getPlatformInfo?.(), HEARTBEAT_MS);
    let die!: () => void;
    const died = new Promise<never>((_, reject) => (die = () => reject(failure("failCrashed"))));
    worker.onerror = die;
    [this.phase, this.failure] = ["loading", undefined];
    const handle: WorkerHandle = {
      engine,
      died,
      ready: (async () => {
        // The worker holds this lock for handle, so getting it means that the worker is gone, however that came about.
        void navigator.locks.request(await engine.holdLock(), die);
        await engine.load();
        this.phase = "ready";
        this.events.started();
      })(),
      end() {
        clearInterval(heartbeat);
        worker.terminate();
      },
    };
    died.catch(() => this.stop(handle, "failCrashed"));
    return handle;
  }
}
