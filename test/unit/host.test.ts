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

test("what the reader asked for goes first, and a busy tab starves no other", async () => {
  const [queue, order] = [new FairQueue(), []];
  const add = (tab, priority, name) => queue.add(tab, priority, async () => order.push(name));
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
    queue.add(1, 1, () => Promise.reject(new Error("bad"))),
    queue.add(1, 1, async () => 2),
  ]);
  expect(results.map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
});

test("a cancelled job leaves the queue without running", async () => {
  const [queue, controller, ran] = [new FairQueue(), new AbortController(), []];
  const jobs = ["first", "cancelled", "last"].map((name) =>
    queue.add(1, Priority.OnScreen, async () => ran.push(name), name === "cancelled" ? controller.signal : undefined),
  );
  controller.abort(new Error("Left"));
  await Promise.all([expect(jobs[1]).rejects.toThrow("Left"), jobs[2]]);
  expect(ran).toEqual(["first", "last"]);
});
