import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Scheduler } from "../../src/content/scheduler.ts";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("document", { hidden: false });
  vi.stubGlobal("innerHeight", 800);
  vi.stubGlobal("innerWidth", 800);
});
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

/** Pictures at these heights, whose captions come at once, and whose text comes when `finish` is called. */
function feedOf(tops, { isSlow = false } = {}) {
  const [started, dropped] = [[], []];
  const scheduler = new Scheduler(async (picture, _, signal) => {
    started.push(picture.id);
    picture.lacksText = !isSlow;
    await new Promise((end) => (picture.finish = signal.onabort = end));
    if (signal.aborted) dropped.push(picture.id);
    else scheduler.waiting.delete(picture);
  });
  const pictures = tops.map((top, id) => {
    const box = { top, bottom: top + 50, left: 0, right: 50 };
    return { id, box, element: { getBoundingClientRect: () => box } };
  });
  for (const picture of pictures) [scheduler.waiting, scheduler.nearby].forEach((set) => set.add(picture));
  scheduler.wake();
  return { scheduler, pictures, started, dropped };
}

test("while text is being read, a picture is sent only once it is on screen", async () => {
  const { pictures, started } = feedOf([0, 900, 1000]);
  await vi.advanceTimersByTimeAsync(5000);
  expect(started).toEqual([0]);
  pictures[2].box.top = 700;
  await vi.advanceTimersByTimeAsync(300);
  expect(started).toEqual([0, 2]);
});

test("on a screen full of text every picture gets its caption first, and its text in the end", async () => {
  const { pictures, started, dropped } = feedOf([0, 100, 200, 300, 400, 500, 600, 700]);
  await vi.advanceTimersByTimeAsync(1000);
  expect([started, dropped]).toEqual([
    [0, 1, 2, 3, 4, 5, 6, 7],
    [5, 6],
  ]);
  for (const picture of pictures) picture.finish();
  await vi.advanceTimersByTimeAsync(1000);
  pictures[5].finish();
  await vi.advanceTimersByTimeAsync(1000);
  expect(started.slice(8)).toEqual([5, 6]);
});

test("pictures that the reader has scrolled past give their places to the one on screen", async () => {
  const { scheduler, pictures, started, dropped } = feedOf([0, 100, 5000], { isSlow: true });
  await vi.advanceTimersByTimeAsync(100);
  for (const { box } of pictures) Object.assign(box, { top: box.top - 5000, bottom: box.bottom - 5000 });
  for (const picture of pictures.slice(0, 2)) scheduler.nearby.delete(picture);
  scheduler.readerMoved();
  await vi.advanceTimersByTimeAsync(100);
  expect([started.slice(0, 3), dropped]).toEqual([
    [0, 1, 2],
    [0, 1],
  ]);
});
