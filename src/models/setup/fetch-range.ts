/** Streams a range of a file through busy servers, broken connections and servers that ignore ranges. */
import { clamp, retry } from "es-toolkit";
import { SetupError, type Notice, type Report } from "./notice.ts";

export interface Patience {
  /** How long a server may send nothing. */
  silenceMs: number;
  /** The pause after a first failure. It doubles with each further one. */
  backoffMs: number;
}

const RETRIES = 5;
const LONGEST_PAUSE_MS = 300_000;

/** A failure that may pass. `afterMs` is how long the server asked us to stay away. */
class Setback extends SetupError {
  constructor(
    notice: Notice,
    readonly afterMs = 0,
  ) {
    super(notice);
  }
}

/** The bytes from `start` up to `end`, each once. Only failures in a row that bring no new byte use up the retries. */
export async function fetchRange(
  url: string,
  [start, end]: [number, number],
  patience: Patience,
  report: Report,
  onBytes: (bytes: Uint8Array) => Promise<void>,
): Promise<void> {
  let reached = start;
  const advance = async (): Promise<void> => {
    const from = reached;
    try {
      for await (const bytes of request(url, [from, end], patience, report)) {
        await onBytes(bytes);
        reached += bytes.length;
      }
    } catch (error) {
      if (reached === from || !(error instanceof Setback)) throw error;
    }
  };
  const pause = (attempt: number, error: unknown): number => {
    const { notice, afterMs } = error as Setback;
    const ms = clamp(afterMs, patience.backoffMs * 2 ** attempt, LONGEST_PAUSE_MS);
    report(["setupRetrying", notice, Math.ceil(ms / 1000)]);
    return ms;
  };
  try {
    while (reached < end)
      await retry(advance, { retries: RETRIES, delay: pause, shouldRetry: (error) => error instanceof Setback });
  } catch (error) {
    throw error instanceof Setback ? new SetupError(["setupGaveUp", error.notice]) : error;
  }
}

async function* request(
  url: string,
  [start, end]: [number, number],
  { silenceMs }: Patience,
  report: Report,
): AsyncGenerator<Uint8Array> {
  const [{ host }, abort] = [new URL(url), new AbortController()];
  const awaited = async <Value>(answer: Promise<Value>): Promise<Value> => {
    const silence = setTimeout(() => abort.abort(), silenceMs);
    try {
      return await answer;
    } catch (error) {
      throw new Setback(abort.signal.aborted ? ["setupStalled", host] : ["setupUnreachable", host, causeOf(error)]);
    } finally {
      clearTimeout(silence);
    }
  };
  try {
    const headers = { Range: `bytes=${start}-${end - 1}` };
    const response = await awaited(
      fetch(url, { headers, credentials: "omit", cache: "no-store", signal: abort.signal }),
    );
    check(response, host);
    let position = response.status === 206 ? start : 0;
    if (position < start) report(["setupSkipping"]);
    for (const reader = response.body!.getReader(); position < end;) {
      const { value } = await awaited(reader.read());
      if (!value) throw new Setback(["setupStalled", host]);
      const wanted = value.subarray(Math.max(0, start - position), end - position);
      position += value.length;
      if (wanted.length) yield wanted;
    }
  } finally {
    abort.abort();
  }
}

function check({ status, headers }: Response, host: string): void {
  if (status === 408 || status === 429 || status >= 500)
    throw new Setback(["setupBusy", host, status], 1000 * Number(headers.get("retry-after")) || 0);
  if (status !== 200 && status !== 206) throw new SetupError(["setupRefused", host, status]);
  if (headers.get("content-type")?.startsWith("text/html")) throw new SetupError(["setupWebPage", host]);
}

/** Node says only "fetch failed", and keeps the reason further down. */
function causeOf(error: unknown): string {
  const { cause, message, code } = error as Error & { code?: string };
  return cause instanceof Error ? causeOf(cause) : message || String(code);
}
