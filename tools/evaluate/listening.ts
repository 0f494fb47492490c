import { meanBy, range } from "es-toolkit";
import { appendFile } from "node:fs/promises";
import { each } from "../../src/node/progress.ts";
import { DEFAULT_DETAIL } from "../../src/shared/limits.ts";
import type { Dataset } from "../data/dataset.ts";
import { plainWords } from "../metrics/words.ts";
import type { Heard, Reader } from "./reader.ts";

export interface Asked {
  file: string | null;
  wantsMore?: boolean;
  /** The language of its text, which the reader is told. */
  lang?: string;
  qa?: { q: string; a: string }[];
}

/** For the parts that need only what a reader hears, and so can take it from the browser too. */
export class Listening {
  constructor(
    readonly data: Dataset,
    private readonly reader: Reader,
    /** The most pictures to use from a set. */
    private readonly limit: number,
    /** A file that gets every description, as JSON lines. */
    private readonly log?: string,
  ) {}

  /** Each row with what was heard of it at each level, row by row. A limit takes rows from all over the set. */
  async hear<Row extends Asked>(
    task: string,
    rows: Row[],
    levels = [DEFAULT_DETAIL],
  ): Promise<(Row & Heard & { detail: number })[]> {
    const count = Math.min(rows.length, this.limit);
    const sample = range(count).map((index) => rows[Math.floor((index * rows.length) / count)]);
    const requests = sample.flatMap((row) => levels.map((detail) => ({ row, detail })));
    return each(task, requests, async ({ row, detail }) => {
      const heard = await this.reader.hear(row.file!, detail, row.qa?.map(({ q }) => q) ?? [], row.wantsMore, row.lang);
      if (this.log) await appendFile(this.log, `${JSON.stringify({ file: row.file, detail, ...heard })}\n`);
      return { ...row, ...heard, detail };
    });
  }
}

export const meanWords = (results: Heard[]): number => meanBy(results, ({ caption }) => plainWords(caption).length);
