import { minBy, partition } from "es-toolkit";
import type { Turn } from "../../shared/cancellation.ts";
import { Priority } from "../../shared/protocol.ts";

/** Which tab a job is for, and how urgent it is. That may change while it waits. */
export interface Claim {
  owner: number;
  priority: Priority;
}

interface Job {
  claim: Claim;
  /** Whether it has come to a checkpoint. A caption has none, so it has then gone on to slower work, such as reading. */
  isLong: boolean;
  waiting?: PromiseWithResolvers<void>;
}

/** A tab that has waited this many turns longer than another makes up for one level of priority. */
const TURNS_PER_LEVEL = 4;
/** The last turn of a tab that has had none: before every real one, but finite, so that priority still tells. */
const NEVER_SERVED = -1000;

/**
 * Runs one job at a time: by priority, then taking turns between tabs, so that one busy page starves no other.
 * A long job gives way at its checkpoints, and goes on from there afterwards.
 */
export class FairQueue {
  private readonly jobs = new Set<Job>();
  private readonly lastTurn = new Map<number, number>();
  private turn = 0;
  private running?: Job;

  get size(): number {
    return this.jobs.size;
  }

  /** `work` gets what to await at its checkpoints. `signal` ends a job that waits, and a running one at its next checkpoint. */
  async add<Result>(claim: Claim, work: (turn: Turn) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const job: Job = { claim, isLong: false };
    const turn = async (): Promise<void> => {
      signal?.throwIfAborted();
      const { promise } = (job.waiting ??= Promise.withResolvers());
      if (!this.running || this.running === job) this.runNext();
      return promise;
    };
    signal?.addEventListener("abort", () => job.waiting?.reject(signal.reason));
    this.jobs.add(job);
    try {
      await turn();
      this.lastTurn.set(claim.owner, this.turn++);
      return await work(() => {
        job.isLong = true;
        return turn();
      });
    } finally {
      this.jobs.delete(job);
      if (job.isLong) this.lastTurn.set(claim.owner, this.turn++);
      if (this.running === job) this.runNext();
    }
  }

  private runNext(): void {
    const job = (this.running = this.next());
    if (!job) return this.lastTurn.clear();
    job.waiting!.resolve();
    job.waiting = undefined;
  }

  /**
   * What the reader asked for goes first: new jobs in order, and then the latest long one, since they have moved on from
   * the others. Of the rest, too, new jobs go before long ones. The tab whose last turn is longest ago goes, with
   * lower priority counting as a later turn. By priority alone, an endless feed would starve another tab's reading ahead.
   */
  private next(): Job | undefined {
    const ready = [...this.jobs].filter(({ waiting }) => waiting);
    const [long, fresh] = partition(ready, ({ isLong }) => isLong);
    const isAsked = ({ claim }: Job): boolean => claim.priority === Priority.Asked;
    const due = ({ claim: { owner, priority } }: Job): number =>
      (this.lastTurn.get(owner) ?? NEVER_SERVED) + priority * TURNS_PER_LEVEL;
    return fresh.find(isAsked) ?? long.findLast(isAsked) ?? minBy(fresh, due) ?? minBy(long, due);
  }
}
