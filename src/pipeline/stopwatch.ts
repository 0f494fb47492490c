/** Milliseconds by stage, for the benchmark. */
export class Stopwatch {
  private stages: Record<string, number> = {};

  readonly time = async <Result>(stage: string, work: () => Promise<Result>): Promise<Result> => {
    const start = performance.now();
    const result = await work();
    this.stages[stage] = (this.stages[stage] ?? 0) + performance.now() - start;
    return result;
  };

  /** The times since the last lap. */
  lap(): Record<string, number> {
    const { stages } = this;
    this.stages = {};
    return stages;
  }
}
