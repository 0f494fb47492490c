/** Chooses which picture goes to the model next. Few are out at a time, so the choice is always a fresh one. */
import { maxBy, minBy } from "es-toolkit";
import { Priority } from "../shared/protocol.ts";
import type { Tracked } from "./tracked.ts";

/** One picture in the model, and the next being fetched. */
const SLOTS = 2;
/** A job this slow is probably stuck on the network, and gives up its slot. */
const SLOW_MS = 4000;
const MAX_JOBS = 6;
/** How many pictures beyond the nearby ones are described before the reader moves again. */
const READ_AHEAD = 8;
const MAX_COMPARED = 150;
/** While pictures are held back, it looks this often whether one has come on screen. */
const HOLD_MS = 250;

interface Job {
  since: number;
  priority: Priority;
  cancel: AbortController;
}

export class Scheduler {
  readonly waiting = new Set<Tracked>();
  readonly nearby = new Set<Tracked>();
  private readonly running = new Map<Tracked, Job>();
  private readAhead = READ_AHEAD;
  private queued = false;
  private hold?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly describe: (picture: Tracked, priority: Priority, signal: AbortSignal) => Promise<unknown>,
  ) {}

  readerMoved(): void {
    this.readAhead = READ_AHEAD;
    this.wake();
  }

  /** Jumps the queue, even a full one. */
  hurry(picture: Tracked): void {
    if (this.waiting.has(picture) && !this.running.has(picture) && this.running.size < 2 * MAX_JOBS)
      this.start(picture, Priority.Asked);
  }

  wake(): void {
    if (this.queued) return;
    this.queued = true;
    setTimeout(() => {
      this.queued = false;
      this.dropPassed();
      while (this.hasSlot() && this.startNext());
    });
  }

  /** The pictures that have their captions, and whose text the host is yet to read. */
  private get reading(): Tracked[] {
    return [...this.running.keys()].filter(({ lacksText }) => lacksText);
  }

  /** On a slow machine, jobs pile up for pictures that the reader has scrolled past. They come round again if need be. */
  private dropPassed(): void {
    for (const [picture, { priority, cancel }] of this.running) {
      const hasWords = picture.outcome ?? picture.partial;
      if (priority === Priority.OnScreen && !this.nearby.has(picture) && !hasWords) cancel.abort();
    }
  }

  private hasSlot(): boolean {
    const brisk = [...this.running].filter(
      ([{ lacksText }, { since }]) => !lacksText && performance.now() - since < SLOW_MS,
    );
    return !document.hidden && brisk.length < SLOTS && this.running.size - this.reading.length < MAX_JOBS;
  }

  private startNext(): boolean {
    const free = (picture: Tracked): boolean => this.waiting.has(picture) && !this.running.has(picture);
    const candidates = [...this.nearby].filter(free).slice(0, MAX_COMPARED);
    const far = !candidates.length;
    if (far && this.readAhead) {
      for (const picture of this.waiting) if (free(picture) && candidates.push(picture) === MAX_COMPARED) break;
    }
    const urgent = minBy(candidates.filter(needsCaptionNow), distanceOf);
    const next = urgent ?? minBy(candidates, distanceOf);
    if (!next) return false;
    // The host puts every caption before any text, so nothing that can wait is sent while there is text to read.
    if (!urgent && this.reading.length) {
      clearTimeout(this.hold);
      this.hold = setTimeout(() => this.wake(), HOLD_MS);
      return false;
    }
    if (this.running.size >= MAX_JOBS) {
      // It keeps its caption, and comes round again for its text.
      this.running.get(maxBy(this.reading, distanceOf)!)!.cancel.abort();
      return false;
    }
    if (far) this.readAhead--;
    this.start(next, far || distanceOf(next) >= 1 ? Priority.Ahead : Priority.OnScreen);
    return true;
  }

  private start(picture: Tracked, priority: Priority): void {
    const cancel = new AbortController();
    this.running.set(picture, { since: performance.now(), priority, cancel });
    const slow = setTimeout(() => this.wake(), SLOW_MS + 10);
    void this.describe(picture, priority, cancel.signal).finally(() => {
      clearTimeout(slow);
      this.running.delete(picture);
      this.wake();
    });
  }
}

const needsCaptionNow = (picture: Tracked): boolean => !picture.lacksText && distanceOf(picture) < 1;

/** Under 1 on screen, top first. Readers move down, so what is above counts as further off. */
function distanceOf({ element }: Tracked): number {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  const off = Math.max(top - innerHeight, -3 * bottom, left - innerWidth, -3 * right);
  return off >= 0 ? 1 + off : Math.max(0, top) / (innerHeight + 1);
}
