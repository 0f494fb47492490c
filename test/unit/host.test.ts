import { delay, noop } from "es-toolkit";
import { expect, test } from "vitest";
import { maySendCookies, spacesFor } from "../../src/offscreen/host/network-rules.ts";
import { FairQueue } from "../../src/offscreen/host/queue.ts";
import { Priority } from "../../src/shared/protocol.ts";

const on = (topUrl, frameUrl = topUrl, isPrivate = false) => ({ topUrl, frameUrl, isPrivate });

test.each([
  ["https://cdn.example/a", on("https://site.example"), ["public"]],
  ["http://192.168.0.1/a", on("https://site.example"), []],
  ["http://[::ffff:127.0.0.1]/a", on("https://site.example"), []],
  ["http://nas.local/a", on("http://192.168.0.2"), ["local"]],
  ["http://localhost/a", on("http://localhost:3000", "https://advert.example"), []],
  ["https://cdn.example/a", on("http://localhost:3000"), ["public", "local", "loopback"]],
])("%s from %j may reach %j", (url, requester, spaces) => expect(spacesFor(url, requester)).toEqual(spaces));

test.each([
  ["https://files.slack.com/a", on("https://app.slack.com"), true],
  ["https://files.slack.com/a", on("https://app.slack.com", "https://app.slack.com", true), false],
  ["https://files.slack.com/a", on("https://other.example", "https://app.slack.com"), false],
  ["https://files.slack.com/a", on("http://app.slack.com"), false],
  ["https://a.github.io/a", on("https://b.github.io"), false],
])("%s from %j gets cookies: %s", (url, requester, allowed) => expect(maySendCookies(url, requester)).toBe(allowed));

const onScreen = { owner: 1, priority: Priority.OnScreen };

test("what the reader asked for goes first, and a busy tab starves no other", async () => {
  const [queue, order] = [new FairQueue(), []];
  const add = (tab, priority, name) => queue.add({ owner: tab, priority }, async () => order.push(name));
  await Promise.all([
    ...Array.from({ length: 8 }, () => add(1, Priority.OnScreen, "busy")),
    add(2, Priority.Ahead, "other"),
    add(1, Priority.Asked, "asked"),
  ]);
  expect(order.slice(0, 3)).toEqual(["busy", "asked", "other"]);
});

test("a failed job does not stop the queue", async () => {
  const queue = new FairQueue();
  const results = await Promise.allSettled([
    queue.add(onScreen, () => Promise.reject(new Error("bad"))),
    queue.add(onScreen, async () => 2),
  ]);
  expect(results.map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
});

test("a cancelled job leaves the queue without running", async () => {
  const [queue, controller, ran] = [new FairQueue(), new AbortController(), []];
  const jobs = ["first", "cancelled", "last"].map((name) =>
    queue.add(onScreen, async () => ran.push(name), name === "cancelled" ? controller.signal : undefined),
  );
  controller.abort(new Error("Left"));
  await Promise.all([expect(jobs[1]).rejects.toThrow("Left"), jobs[2]]);
  expect(ran).toEqual(["first", "last"]);
});

/** Describes pictures whose text has two lines, and gives the order of the steps. `after` acts once a step is done. */
async function stepsOf(claims, { after = {}, signals = {} } = {}) {
  const [queue, steps, jobs] = [new FairQueue(), [], []];
  const add = (name, claim) => {
    const work = async (turn) => {
      for (const step of ["", "1", "2"]) {
        if (step) await turn();
        await delay(0);
        steps.push(name + step);
        after[name + step]?.(add);
      }
    };
    jobs.push(queue.add(claim, work, signals[name]).catch(noop));
  };
  for (const [name, claim] of Object.entries(claims)) add(name, claim);
  for (const job of jobs) await job;
  expect(queue.size).toBe(0);
  return steps.join(" ");
}

test("reading gives way to any tab's captions, and goes on where it was", async () => {
  const after = { a1: (add) => add("c", { owner: 1, priority: Priority.Ahead }) };
  expect(await stepsOf({ a: onScreen, b: onScreen }, { after })).toBe("a b a1 c a2 b1 b2 c1 c2");
  expect(await stepsOf({ a: { ...onScreen, owner: 2 }, b: onScreen, c: onScreen })).toMatch(/^a b c a1 a2 /);
});

test("reading that the reader asks for gives way only to what they ask next", async () => {
  const opened = { ...onScreen };
  const after = {
    a: () => (opened.priority = Priority.Asked),
    a1: (add) => add("c", { owner: 1, priority: Priority.Asked }),
  };
  expect(await stepsOf({ a: opened, b: onScreen }, { after })).toBe("a a1 c c1 c2 a2 b b1 b2");
});

test.each([
  ["b", "a b b1 b2"],
  ["a1", "a b a1 b1 b2"],
])("a reading that is cancelled after step %s ends alone", async (step, expected) => {
  const controller = new AbortController();
  const options = { after: { [step]: () => controller.abort() }, signals: { a: controller.signal } };
  expect(await stepsOf({ a: onScreen, b: onScreen }, options)).toBe(expected);
});
