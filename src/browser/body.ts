import { failure } from "../shared/failure.ts";
import { MAX_FILE_BYTES } from "../shared/limits.ts";

const SILENCE_MS = 6000;
const TOTAL_MS = 30_000;

/** Fetches a picture's bytes, and gives up on a response that stalls or never ends. */
export async function fetchPicture(url: string, init: RequestInit): Promise<Blob> {
  const abort = new AbortController();
  const giveUpAfter = (ms: number): ReturnType<typeof setTimeout> =>
    setTimeout(() => abort.abort(failure("failTimeout")), ms);
  const total = giveUpAfter(TOTAL_MS);
  let silence = giveUpAfter(SILENCE_MS);
  try {
    const response = await fetch(url, { ...init, signal: abort.signal });
    if (!response.ok) throw failure("failUnreachable");
    const reader = response.body!.getReader();
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    for (let size = 0, part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(silence);
      silence = giveUpAfter(SILENCE_MS);
      if ((size += part.value.length) > MAX_FILE_BYTES) throw failure("failTooLarge");
      chunks.push(part.value);
    }
    return new Blob(chunks, { type: response.headers.get("content-type")?.split(";")[0] });
  } catch (error) {
    throw error instanceof TypeError ? failure("failUnreachable", error) : (abort.signal.reason ?? error);
  } finally {
    [total, silence].forEach(clearTimeout);
    abort.abort();
  }
}
