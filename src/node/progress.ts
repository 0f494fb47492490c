const QUIET_MS = 5000;

/** Whole lines on standard error, seldom enough for a screen reader to keep up. */
export class Progress {
  private done = 0;
  private readonly started = Date.now();
  private reported = 0;

  constructor(
    private readonly task: string,
    private readonly total: number,
  ) {}

  advance(amount = 1, note = ""): void {
    this.done += amount;
    if (Date.now() - this.reported < QUIET_MS && Math.round(this.done) < Math.round(this.total)) return;
    this.reported = Date.now();
    const seconds = Math.round((Date.now() - this.started) / 1000);
    console.error(`${this.task}: ${Math.round(this.done)} of ${Math.round(this.total)} in ${seconds} s ${note}`.trim());
  }
}

/** Works through the items one at a time, and reports how far it is. */
export async function each<Item, Result>(
  task: string,
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const progress = new Progress(task, items.length);
  const results: Result[] = [];
  for (const item of items) {
    results.push(await work(item));
    progress.advance();
  }
  return results;
}
