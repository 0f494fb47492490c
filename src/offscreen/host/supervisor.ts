/** Starts the model's worker when it is needed, notices when it dies or hangs, and ends it when idle to give its memory back. */
import { proxy, wrap, type Remote } from "comlink";
import browser from "webextension-polyfill";
import { codeOf, failure, type FailureCode } from "../../shared/failure.ts";
import type { Engine } from "../worker/engine.ts";
import { CrashGuard } from "./crash-guard.ts";

const IDLE_MS = 3 * 60_000;
/** Firefox ends an event page after 30 s without an API call. */
const CHECK_MS = 4000;
/** Counted, not timed, so that a computer's sleep is not taken for a hang. */
const SILENT_CHECKS = 5;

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
  private readonly guard = new CrashGuard(localStorage);
  private ranOutOfMemory = false;
  private calls = 0;
  /** It doubles after each hang, in case the machine is only slow. */
  private patience = SILENT_CHECKS;
  private idle?: ReturnType<typeof setTimeout>;

  constructor(private readonly events: { started(): void; slept(): void }) {}

  async use<Result>(work: (engine: Remote<Engine>) => Promise<Result>): Promise<Result> {
    const refusal = !this.handle && this.guard.refusal();
    if (refusal) {
      [this.phase, this.failure] = ["failed", refusal];
      throw failure(refusal);
    }
    const handle = (this.handle ??= this.start());
    clearTimeout(this.idle);
    this.calls++;
    try {
      return await Promise.race([handle.ready.then(() => work(handle.engine)), handle.died]);
    } catch (error) {
      // After an error of its own, such as running out of memory, the runtime cannot be trusted.
      if (!["failUnknown", "failNoMemory"].includes(codeOf(error)) && this.phase === "ready") throw error;
      const code = codeOf(error) === "failUnknown" ? "failCrashed" : codeOf(error);
      if (code === "failCrashed") console.error(error);
      this.stop(handle, code);
      throw failure(code, error);
    } finally {
      if (!--this.calls) this.idle = setTimeout(() => this.sleep(), IDLE_MS);
    }
  }

  sleep(): void {
    if (this.handle) this.stop(this.handle);
    this.events.slept();
  }

  private stop(handle: WorkerHandle, code?: FailureCode): void {
    handle.end();
    if (this.handle !== handle) return;
    if (code === "failNoMemory") {
      // The first time, it may have been only learning or one large picture that did not fit.
      if (this.phase === "loading" || this.ranOutOfMemory) this.guard.rest(code);
      this.ranOutOfMemory = true;
    } else if (code !== "failCrashed") this.guard.clear();
    [this.handle, this.phase, this.failure] = [undefined, code ? "failed" : "asleep", code];
  }

  private start(): WorkerHandle {
    this.guard.loading();
    const worker = new Worker("/worker.js", { type: "module" });
    const engine = wrap<Engine>(worker);
    let die!: () => void;
    const died = new Promise<never>((_, reject) => (die = () => reject(failure("failCrashed"))));
    worker.onerror = die;
    let silent = 0;
    const watchdog = setInterval(() => {
      void browser.runtime.getPlatformInfo?.();
      if (++silent <= this.patience) return;
      this.patience *= 2;
      die();
    }, CHECK_MS);
    [this.phase, this.failure] = ["loading", undefined];
    const handle: WorkerHandle = {
      engine,
      died,
      ready: (async () => {
        // The worker holds this lock for life, so getting it means that the worker is gone, however that came about.
        void navigator.locks.request(await engine.holdLock(), die);
        await engine.load(proxy(() => void (silent = 0)));
        this.phase = "ready";
        this.guard.clear();
        // What starts by itself is learning, which would run out again and take describing down with it.
        if (!this.ranOutOfMemory) this.events.started();
      })(),
      end() {
        clearInterval(watchdog);
        worker.terminate();
        die();
      },
    };
    died.catch(() => this.stop(handle, "failCrashed"));
    return handle;
  }
}
