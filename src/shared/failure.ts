/** Each is also the key of its message in _locales. */
const FAILURES = [
  "failBroken",
  "failUnreachable",
  "failNotAsShown",
  "failTooLarge",
  "failTimeout",
  "failModelMissing",
  "failModelMismatch",
  "failCrashed",
  "failKeepsCrashing",
  "failNoMemory",
  "failCancelled",
  "failGone",
  "failPrivate",
  "failDeleted",
  "failDiskFull",
  "failNotUtf8",
  "failNotAnExport",
  "failCutOffExport",
  "failNewerExport",
  "failDamagedExport",
  "failExportTooLarge",
  "failUnknown",
] as const;
export type FailureCode = (typeof FAILURES)[number];

/** The message is the code, so a failure survives any crossing between contexts. */
export const failure = (code: FailureCode, cause?: unknown): Error => new Error(code, { cause });

/** How V8, SpiderMonkey, Emscripten and onnxruntime say it. None of them gives the error a name of its own. */
const NO_MEMORY = /allocation failed|out of memory|bad[_ ]alloc|(could not|failed to) allocate|cannot enlarge memory/i;

export function codeOf(error: unknown): FailureCode {
  const { message, name, inner } = error as Error & { inner?: Error };
  if ([name, inner?.name].includes("QuotaExceededError")) return "failDiskFull";
  if (name === "ModelMismatchError") return "failModelMismatch";
  // SpiderMonkey throws a bare string.
  if (NO_MEMORY.test(message ?? error)) return "failNoMemory";
  return FAILURES.find((code) => code === message) ?? "failUnknown";
}
