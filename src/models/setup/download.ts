/** Fetches from the hub whichever parts of the models' files the store lacks. */
import lock from "../../../models/lock.json" with { type: "json" };
import { filesOf, pinOf, type FileStore, type ModelRole } from "../base/hub.ts";
import { fetchRange, type Patience } from "./fetch-range.ts";
import type { Report } from "./notice.ts";
import { allParts, bytesIn, missingParts, partsOf, type Part } from "./parts.ts";

export type Hub = Patience & { address: string };

export const HUB: Hub = { address: "https://huggingface.co", silenceMs: 30_000, backoffMs: 2000 };

/** Tens of percent are spoken, and on a slow line the figure is also told this often. */
const QUIET_MS = 30_000;

export async function download(roles: ModelRole[], store: FileStore, report: Report, hub = HUB): Promise<void> {
  const total = bytesIn(allParts(roles));
  let received = total - bytesIn(await missingParts(allParts(roles), store));
  let told: { percent: number; at: number } | undefined;
  const advance = (bytes: number): void => {
    const percent = Math.floor((100 * (received += bytes)) / total);
    if (told && Math.floor(percent / 10) === Math.floor(told.percent / 10) && Date.now() - told.at < QUIET_MS) return;
    told = { percent, at: Date.now() };
    report(["setupProgress", percent]);
  };
  // After word of a setback, the next bytes show that it has passed.
  const interrupt: Report = (notice) => {
    told = undefined;
    report(notice);
  };

  for (const role of roles) {
    for (const file of filesOf(role)) {
      const [{ name, revision }, { path, start }] = [lock[role], pinOf(role, file)];
      const url = `${hub.address}/${name}/resolve/${revision}/${path}`;
      for (const run of unbrokenRuns(await missingParts(partsOf(role, file), store))) {
        const [from, write] = [start + run[0].start, partWriter(run, store)];
        await fetchRange(url, [from, from + bytesIn(run)], hub, interrupt, async (bytes) => {
          await write(bytes);
          advance(bytes.length);
        });
      }
    }
  }
}

/** Neighbouring parts share a request, or a server that ignores ranges would send the file's start for each. */
function unbrokenRuns(parts: Part[]): Part[][] {
  const runs: Part[][] = [];
  for (const part of parts) {
    const last = runs.at(-1)?.at(-1);
    if (last && last.start + last.length === part.start) runs.at(-1)!.push(part);
    else runs.push([part]);
  }
  return runs;
}

/** Takes the parts' bytes in order, and stores each part once it is whole. */
function partWriter(parts: Part[], store: FileStore): (bytes: Uint8Array) => Promise<void> {
  const buffer = new Uint8Array(parts[0].length);
  let [index, filled] = [0, 0];
  return async (bytes) => {
    while (bytes.length) {
      const { name, length } = parts[index];
      const taken = bytes.subarray(0, length - filled);
      buffer.set(taken, filled);
      [bytes, filled] = [bytes.subarray(taken.length), filled + taken.length];
      if (filled < length) return;
      await store.put(name, buffer.slice(0, length));
      [index, filled] = [index + 1, 0];
    }
  };
}
