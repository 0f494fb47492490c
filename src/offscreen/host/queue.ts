import { minBy } from "es-toolkit";
import { Priority } from "../../shared/protocol.ts";

interface Job {
  owner: number;
  priority: Priority;
  run(): Promise<void>;
}

/** A tab that has waited this many turns longer than another makes up for one level of priority. */
const TURNS_PER_LEVEL = 4;
/** The last turn of a tab that has had none: before every real one, but finite, so that priority still tells. */
const NEVER_SERVED = -1000;

/** Runs one job at a time: by priority, then taking turns between tabs, so that one busy page starves no other. */
export class FairQueue {
  private readonly jobs = new Set<Job>();
  private readonly lastTurn = new Map<number, number>();
  private turn = 0;
  private running = false;

  get size(): number {
    return this.jobs.size + Number(this.running);
  }

  /** `signal` takes a waiting job off the queue. One that has started must watch it itself. */
  add<Result>(owner: number, priority: Priority, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const job = { owner, priority, run: () => work().then(resolve, reject) };
      signal?.addEventListener("abort", () => this.jobs.delete(job) && reject(signal.reason));
      this.jobs.add(job);
      if (!this.running) void this.drain();
    });
  }

  private async drain(): Promise<void> {
    this.running = true;
    while (this.jobs.size) {
      const job = this.next();
      this.jobs.delete(job);
      this.lastTurn.set(job.owner, this.turn++);
      await job.run();
    }
    this.lastTurn.clear();
    this.running = false;
  }

  /**
   * What the reader asked for goes first, oldest first. Otherwise the tab whose last turn is longest ago goes, with
   * lower priority counting as a later turn. By priority alone, an endless feed would starve another tab's reading ahead.
   */
  private next(): Job {
    const waiting = [...this.jobs];
    const due = ({ owner, priority }: Job): number =>
      (this.lastTurn.get(owner) ?? NEVER_SERVED) + priority * TURNS_PER_LEVEL;
    return waiting.find(({ priority }) => priority === Priority.Asked) ?? minBy(waiting, due)!;
  }
}
