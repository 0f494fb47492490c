/** Keeps a model that cannot load from being started over and over. */
import type { FailureCode } from "../../shared/failure.ts";

const KEY = "unfinishedLoads";
const MAX_LOADS = 3;
/** The messages for these failures promise it. */
const REST_MS = 5 * 60_000;

interface Loads {
  count: number;
  at: number;
  cause?: FailureCode;
}

/** A load is noted in storage before it begins, since a system that is short of memory kills this whole process. */
export class CrashGuard {
  /** Firefox gives null where the user has switched web storage off. */
  constructor(private readonly storage: Storage | null) {}

  /** Why the model must not be started just now. */
  refusal(): FailureCode | undefined {
    const { count, at, cause = "failKeepsCrashing" } = this.read();
    return count >= MAX_LOADS && Math.abs(Date.now() - at) < REST_MS ? cause : undefined;
  }

  loading(): void {
    this.write({ count: this.read().count + 1, at: Date.now() });
  }

  rest(cause: FailureCode): void {
    this.write({ count: MAX_LOADS, at: Date.now(), cause });
  }

  clear(): void {
    this.storage?.removeItem(KEY);
  }

  private read(): Loads {
    return JSON.parse(this.storage?.getItem(KEY) ?? "null") ?? { count: 0, at: 0 };
  }

  private write(loads: Loads): void {
    this.storage?.setItem(KEY, JSON.stringify(loads));
  }
}
