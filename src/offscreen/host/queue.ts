import { minBy } from "es-toolkit";
import type { Priority } from "../../shared/protocol.ts";

interface Job {
  owner: number;
  priority: Priority;
  run(): Promise<void>;
}

/** Runs one job at a time: by priority, then taking turns between tabs, so that one busy page starves no other. */
export class FairQueue {
  private readonly jobs: Job[] = [];
  private readonly lastTurn = new Map<number, number>();
  private turn = 0;
  private running = false;

  get size(): number {
    return this.jobs.length + Number(this.running);
  }

  add<Result>(owner: number, priority: Priority, work: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.jobs.push({ owner, priority, run: () => work().then(resolve, reject) });
      if (!this.running) void this.drain();
    });
  }

  private async drain(): Promise<void> {
    this.running = true;
    while (this.jobs.length) {
      // A tab's wait counts against priority, or an endless feed would hold up another's reading ahead for ever.
      const waited = ({ owner }: Job): number => Math.min(this.turn - (this.lastTurn.get(owner) ?? -Infinity), 1e3);
      const job = minBy(this.jobs, (candidate) =>
        candidate.priority ? candidate.priority * 4 - waited(candidate) : -1e4,
      )!;
      this.jobs.splice(this.jobs.indexOf(job), 1);
      this.lastTurn.set(job.owner, this.turn++);
      await job.run();
    }
    this.lastTurn.clear();
    this.running = false;
  }
}
